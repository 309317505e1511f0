package mirror

import (
	"net/http"

	"github.com/go-git/go-git/v5/plumbing/transport/client"
	githttp "github.com/go-git/go-git/v5/plumbing/transport/http"

	"afterword/internal/redirect"
)

// maxReply bounds the replies that go-git holds in memory: an error's text, and
// the list of references, of which this is about a million.
const maxReply = 64 << 20

// go-git takes its HTTP client only from a table of the whole process.
func init() {
	limited := githttp.NewClient(&http.Client{Transport: limitedTransport{}, CheckRedirect: redirect.Check})
	client.InstallProtocol("http", limited)
	client.InstallProtocol("https", limited)
}

// A limitedTransport bounds every reply but a pack, which packWriter bounds.
type limitedTransport struct{}

func (limitedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := http.DefaultTransport.RoundTrip(request)
	if err == nil && (request.Method != http.MethodPost || response.StatusCode != http.StatusOK) {
		response.Body = http.MaxBytesReader(nil, response.Body, maxReply)
	}
	return response, err
}
