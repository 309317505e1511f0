package notify

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"afterword/internal/model"
)

// Webhook is any receiver that follows Standard Webhooks.
type Webhook struct {
	URL    model.Secret  `mapstructure:"url"`
	Secret model.Secret  `mapstructure:"secret"` // without one, requests are not signed
	Events []model.Event `mapstructure:"events"` // beyond measurements and their corrections
}

// minKey is the shortest signing key that the standard allows, in bytes.
const minKey = 24

func (w *Webhook) validate() error {
	if slices.ContainsFunc(w.Events, func(e model.Event) bool { return !slices.Contains(model.Events, e) }) {
		return fmt.Errorf("events: want some of %v; measurements and corrections come without asking", model.Events)
	}
	if err := checkURL("url", reveal(w.URL)); err != nil || reveal(w.Secret) == "" {
		return err
	}
	_, err := w.signer()
	return err
}

func (w *Webhook) signer() (*standardwebhooks.Webhook, error) {
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(reveal(w.Secret), "whsec_"))
	if err != nil || len(key) < minKey {
		return nil, errors.New(`secret is not whsec_ and the base64 of 24 or more bytes: make one with echo "whsec_$(openssl rand -base64 32)"`)
	}
	return standardwebhooks.NewWebhookRaw(key)
}

func (w *Webhook) send(ctx context.Context, out outgoing) (string, error) {
	body, err := json.Marshal(out.event)
	if err != nil {
		return "", permanent(err.Error())
	}
	header, err := w.sign(out, body)
	if err != nil {
		return "", permanent(err.Error())
	}
	r, err := request{url: reveal(w.URL), header: header, now: out.now}.do(ctx, body)
	if err != nil || r.succeeded() {
		return "", err
	}
	return "", r.failure("") // an unknown server may echo anything, so its words are not kept
}

func (w *Webhook) sign(out outgoing, body []byte) (http.Header, error) {
	header := http.Header{}
	header.Set(standardwebhooks.HeaderWebhookID, out.id)
	header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(out.now.Unix(), 10))
	if reveal(w.Secret) == "" {
		return header, nil
	}
	signer, err := w.signer()
	if err != nil {
		return nil, err
	}
	signature, err := signer.Sign(out.id, out.now, body)
	header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	return header, err
}
