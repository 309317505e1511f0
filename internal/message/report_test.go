package message_test

import (
	"strings"
	"testing"

	"afterword/internal/message"
	"afterword/internal/model"
	"afterword/internal/testing/newstest"
)

func TestAMessageEndsWithItsEditInTheReport(t *testing.T) {
	for _, language := range message.Languages() {
		news := newstest.Win()
		news.Language, news.Links.Report = language, "https://example.com/report/"
		want := "https://example.com/report/#edit-" + news.Edit.ID
		for _, m := range []message.Message{message.Compose(news), message.Digest([]model.News{news})} {
			if last := m[len(m)-1]; last.Style != message.Link || last.URL != want || !strings.HasSuffix(m.String(), want) {
				t.Errorf("%s: got %+v", language, m)
			}
		}
	}
}
