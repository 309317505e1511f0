package service

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/jwt"

	"afterword/internal/model"
	"afterword/internal/userpath"
)

// A GoogleAccount is the key of the service account that a Google API is read as.
type GoogleAccount struct {
	KeyFile string       `mapstructure:"key_file"` // the account's JSON key
	Key     model.Secret `mapstructure:"key"`      // or that file's content
}

func (g GoogleAccount) validate() error {
	if (g.KeyFile == "") == (g.Key == "") {
		return errors.New("key_file must name a service account's JSON key, or else key must hold it")
	}
	return nil
}

// read reads the key, for one scope of access.
func (g GoogleAccount) read(dir, scope string) (*jwt.Config, error) {
	content := []byte(g.Key)
	if g.KeyFile != "" {
		var err error
		if content, err = os.ReadFile(userpath.Resolve(dir, g.KeyFile)); err != nil { // without the path, in case the key itself was put there
			return nil, fmt.Errorf("key_file: %w", errors.Unwrap(err))
		}
	}
	var key struct {
		Email    string `json:"client_email"`
		ID       string `json:"private_key_id"`
		Private  string `json:"private_key"`
		TokenURL string `json:"token_uri"`
	}
	if json.Unmarshal(content, &key) != nil || key.Email == "" || key.Private == "" {
		return nil, errors.New("the key is not a service account's JSON key, with client_email and private_key")
	}
	return &jwt.Config{
		Email: key.Email, PrivateKeyID: key.ID, PrivateKey: []byte(key.Private),
		TokenURL: cmp.Or(key.TokenURL, "https://oauth2.googleapis.com/token"),
		Scopes:   []string{"https://www.googleapis.com/auth/" + scope},
	}, nil
}

// signIn gets a token, which lasts an hour.
func (a *api) signIn(ctx context.Context, account *jwt.Config) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	client := *a.client.HTTPClient
	client.Transport = boundTransport{ctx, client.Transport}
	token, err := account.TokenSource(context.WithValue(ctx, oauth2.HTTPClient, &client)).Token()
	if refused, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		err = (&api{}).refusal(refused.Response.StatusCode, complaint(refused.Body))
	}
	if err != nil {
		return fmt.Errorf("signing in as the service account: %w", err)
	}
	a.secret, a.bearer = token.AccessToken, true
	return nil
}

// A boundTransport ends its requests with a context, which package jwt does not pass on.
type boundTransport struct {
	ctx  context.Context
	next http.RoundTripper
}

func (b boundTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	return b.next.RoundTrip(req.WithContext(b.ctx))
}
