package notify

import (
	"testing"
	"time"

	"afterword/internal/model"
	"afterword/internal/testing/newstest"
)

// The signature was checked with another implementation of HMAC.
func TestSignature(t *testing.T) {
	w := Webhook{Secret: signingKey}
	header, err := w.sign(outgoing{id: "msg_1", now: time.Unix(1767225600, 0)}, []byte(`{"type":"page.alert"}`))
	if got, want := header.Get("webhook-signature"), "v1,MusTujWmjOevRbSmqq2PcE+ggD6rkIWOj/WLlqAStC0="; err != nil || got != want {
		t.Errorf("got %q (%v), want %q", got, err, want)
	}
}

func TestRepeatIsTheSameEventSignedAfresh(t *testing.T) {
	f := serve(t, receiver)
	followUp := model.FollowUp{ID: "f00d", News: inThread("ticket 7")}
	for _, now := range []time.Time{time.Unix(1800000000, 0), time.Unix(1800003600, 0)} {
		if _, err := Send(t.Context(), f.settings, followUp, now); err != nil {
			t.Fatal(err)
		}
	}
	calls := f.wantCalls(2)
	for i, stamp := range []string{"1800000000", "1800003600"} {
		if h := calls[i].header; h.Get("webhook-id") != "f00d" || h.Get("webhook-timestamp") != stamp {
			t.Errorf("attempt %d has the headers %v", i+1, h)
		}
	}
	if calls[0].body != calls[1].body || calls[0].field("data", "thread") != "ticket 7" {
		t.Errorf("got the bodies %s and %s", calls[0].body, calls[1].body)
	}
}

func TestUnsigned(t *testing.T) {
	f := serve(t, receiver, answer{status: 202})
	f.settings.Webhook.Secret = ""
	f.post(newstest.Win())
	if h := f.wantCalls(1)[0].header; h.Get("webhook-id") != "msg_1" || h.Values("webhook-signature") != nil {
		t.Errorf("got the headers %v", h)
	}
}

func TestSkillMeasured(t *testing.T) {
	f := serve(t, receiver)
	f.post(newstest.Pooled(model.Improved, -4.25, 3))
	c := f.wantCalls(1)[0]
	if c.field("type") != "skill.measured" || c.field("data", "effect") != "-4.25" || c.field("data", "pooled_edits") != "20" {
		t.Errorf("got %s", c.body)
	}
}
