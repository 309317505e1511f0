package mirror

import (
	"context"
	"io"
	"net/http"
	"reflect"

	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/transport"
	"github.com/go-git/go-git/v5/plumbing/transport/client"
	"github.com/go-git/go-git/v5/plumbing/transport/git"
	githttp "github.com/go-git/go-git/v5/plumbing/transport/http"
	"github.com/go-git/go-git/v5/plumbing/transport/ssh"

	"afterword/internal/redirect"
)

// maxReply bounds the replies that go-git holds in memory: an error's text, and
// the list of references, of which this is about a million.
const maxReply = 64 << 20

// go-git takes its clients only from a table of the whole process.
func init() {
	limited := githttp.NewClient(&http.Client{Transport: limitedHTTP{}, CheckRedirect: redirect.Check})
	client.InstallProtocol("http", limited)
	client.InstallProtocol("https", limited)
	client.InstallProtocol("ssh", limitedStream{ssh.DefaultClient})
	client.InstallProtocol("git", limitedStream{git.DefaultClient})
}

// A limitedHTTP bounds every reply but a pack, which packWriter bounds.
type limitedHTTP struct{}

func (limitedHTTP) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := http.DefaultTransport.RoundTrip(request)
	if err == nil && (request.Method != http.MethodPost || response.StatusCode != http.StatusOK) {
		response.Body = http.MaxBytesReader(nil, response.Body, maxReply)
	}
	return response, err
}

// A limitedStream bounds the list of references where it comes over one connection with the pack.
type limitedStream struct{ transport.Transport }

func (t limitedStream) NewUploadPackSession(e *transport.Endpoint, auth transport.AuthMethod) (transport.UploadPackSession, error) {
	session, err := t.Transport.NewUploadPackSession(e, auth)
	if err != nil {
		return nil, err
	}
	return limitedSession{session}, nil
}

type limitedSession struct{ transport.UploadPackSession }

func (s limitedSession) AdvertisedReferencesContext(ctx context.Context) (*packp.AdvRefs, error) {
	// go-git has no hook for the server's output. It is an exported field, but of a type that cannot be imported.
	output := reflect.ValueOf(s.UploadPackSession).Elem().FieldByName("Stdout").Addr().Interface().(*io.Reader)
	defer func(whole io.Reader) { *output = whole }(*output)
	*output = http.MaxBytesReader(nil, io.NopCloser(*output), maxReply)
	return s.UploadPackSession.AdvertisedReferencesContext(ctx)
}
