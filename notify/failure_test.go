package notify

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"afterword/internal/model"
	"afterword/internal/testing/newstest"
)

// failure checks what every failure must be: of the right type, one short line, and free of secrets.
func failure(t *testing.T, err error) *Failure {
	t.Helper()
	f, ok := errors.AsType[*Failure](err)
	if !ok {
		t.Fatalf("got %v, want a *Failure", err)
	}
	shown := strings.ToLower(fmt.Sprintf("%v %#v", err, f))
	for _, secret := range []string{"planted", "4f9x2", "aaecawqf", "127.0.0.1"} {
		if strings.Contains(shown, secret) {
			t.Errorf("a secret shows in %q", err)
		}
	}
	if len(f.Reason) > 400 || f.Reason != model.OneLine(f.Reason) {
		t.Errorf("%q is not one short line", f.Reason)
	}
	return f
}

type failureCase struct {
	answer     answer
	permanent  bool
	retryAfter time.Duration
	says       string
}

func (c failureCase) run(t *testing.T, s service) {
	t.Run(fmt.Sprint(c.answer.status, " ", c.says), func(t *testing.T) {
		server := serve(t, s, c.answer)
		_, err := server.send(newstest.Win())
		if f := failure(t, err); f.Permanent != c.permanent || f.RetryAfter != c.retryAfter || !strings.Contains(f.Reason, c.says) {
			t.Errorf("got %#v, want %+v", f, c)
		}
		server.wantCalls(1)
		server.post(newstest.Win()) // the next attempt gets through
	})
}

func TestFailuresOfEveryService(t *testing.T) {
	eachService(t, func(t *testing.T, s service) {
		for _, c := range []failureCase{
			{answer{429, "", "30"}, false, 30 * time.Second, "Too Many Requests"},
			{answer{429, "", "1e99"}, false, maxWait, ""},
			{answer{429, "", "-5"}, false, 0, ""},
			{answer{429, "", "NaN"}, false, 0, ""},
			{answer{503, "", sent.Add(time.Hour).Format(http.TimeFormat)}, false, time.Hour, "503"},
			{answer{502, "<html>Bad Gateway</html>", ""}, false, 0, "502"},
			{answer{500, strings.Repeat("x", 1<<20), ""}, false, 0, "500"},
			{answer{status: 408}, false, 0, ""},
			{answer{status: 302}, true, 0, "redirects are not followed"},
			{answer{status: 307}, true, 0, "redirects are not followed"},
			{answer{status: 401}, true, 0, "Unauthorized"},
			{answer{status: 410}, true, 0, "Gone"},
		} {
			c.run(t, s)
		}
		if s.name != receiver.name {
			failureCase{answer{200, "<html>Sign in</html>", ""}, true, 0, "does not confirm"}.run(t, s)
			failureCase{answer{status: 204}, true, 0, "does not confirm"}.run(t, s)
		}
	})
}

func TestFailuresInAServicesOwnWords(t *testing.T) {
	const telegramBusy = `{"ok":false,"error_code":429,"description":"Too Many Requests: retry after 9","parameters":{"retry_after":9}}`
	cases := map[string][]failureCase{
		slackHook.name: {
			{answer{404, "no_service", ""}, true, 0, "no_service; make a new incoming webhook"},
			{answer{410, "channel_is_archived", ""}, true, 0, "channel_is_archived"},
			{answer{500, "rollup_error", ""}, false, 0, "rollup_error"},
			{answer{200, "invalid_payload", ""}, true, 0, "invalid_payload"},
		},
		slackBot.name: {
			{slackError("not_in_channel"), true, 0, "not_in_channel; invite the bot"},
			{slackError("token_revoked"), true, 0, "token_revoked"},
			{slackError("ratelimited"), false, 0, "ratelimited"},
			{slackError("rate_limited"), false, 0, "rate_limited"},
			{slackError("fatal_error"), false, 0, "fatal_error"},
		},
		telegramBot.name: {
			{answer{429, telegramBusy, ""}, false, 9 * time.Second, "retry after 9"},
			{answer{200, telegramBusy, ""}, false, 9 * time.Second, "retry after 9"},
			{telegramError(400, "Bad Request: chat not found"), true, 0, "chat not found"},
			{telegramError(403, "Forbidden: bot was kicked"), true, 0, "kicked; add the bot"},
		},
		discordHook.name: {
			{answer{429, `{"message":"slow down","retry_after":1.25,"global":false}`, "1"}, false, 1250 * time.Millisecond, "slow down"},
			{discordError(404, 10015, "Unknown Webhook"), true, 0, "Unknown Webhook; make a new webhook"},
			{discordError(200, 50006, "Cannot send an empty message"), true, 0, "empty message"},
		},
		mattermostHook.name: {
			{answer{400, `{"message":"Invalid webhook."}`, ""}, true, 0, "Invalid webhook."},
			{answer{501, `{"message":"Incoming webhooks have been disabled."}`, ""}, true, 0, "ask an admin"},
			{answer{200, `{"message":"Unable to create the post."}`, ""}, true, 0, "Unable to create"},
		},
		receiver.name: {{answer{501, "", ""}, false, 0, "Not Implemented"}},
	}
	eachService(t, func(t *testing.T, s service) {
		for _, c := range cases[s.name] {
			c.run(t, s)
		}
	})
}

func TestEchoedSecretsAreMasked(t *testing.T) {
	eachService(t, func(t *testing.T, s service) {
		for _, status := range []int{200, 302, 400, 500} {
			if status == 200 && s.name == receiver.name {
				continue // which is success, whatever the body
			}
			s.answer = func(c call) answer {
				request := c.url.String() + c.header.Get("Authorization")
				echo := strings.Join([]string{request, url.QueryEscape(request), strings.ToUpper(key), key[:10] + "...", "\x1b[2J\n"}, " ")
				echo += strings.Repeat(" padding", 100)
				return answer{status: status, body: strings.ReplaceAll(fmt.Sprintf(`{"error":%q,"description":%[1]q,"message":%[1]q}`, echo), `\x1b`, `\u001b`)}
			}
			_, err := serve(t, s).send(newstest.Win())
			if f := failure(t, err); s.name != receiver.name && !strings.Contains(f.Reason, "[secret]") {
				t.Errorf("got %q, want the service's words, masked", f)
			}
		}
	})
}

func TestEchoedPasswordIsMasked(t *testing.T) {
	s := mattermostHook
	s.answer = func(c call) answer {
		return answer{status: 401, body: fmt.Sprintf(`{"message":"refused %s"}`, c.header.Get("Authorization"))}
	}
	f := serve(t, s)
	f.settings.Mattermost.Webhook = model.Secret("http://user:password@" + f.host + "/hooks/" + key)
	if _, err := f.send(newstest.Win()); !strings.HasSuffix(failure(t, err).Reason, "refused [secret] [secret]") {
		t.Errorf("got %v", err)
	}
}

// attempt sends to a server that misbehaves below the level of a reply.
func attempt(ctx context.Context, s service, handler http.HandlerFunc) error {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body) // until it is read, the server cannot see the client leave
		handler(w, r)
	}))
	defer server.Close()
	_, err := Send(ctx, s.settings(server.URL), model.FollowUp{ID: "msg_1", News: newstest.Win()}, sent)
	return err
}

func wantRetry(t *testing.T, err error, says string) {
	t.Helper()
	if f := failure(t, err); f.Permanent || !strings.Contains(f.Reason, says) {
		t.Errorf("got %#v, want a temporary failure that says %q", f, says)
	}
}

func TestHang(t *testing.T) {
	defer func(usual time.Duration) { client.Timeout = usual }(client.Timeout)
	client.Timeout /= 1000
	eachService(t, func(t *testing.T, s service) {
		wantRetry(t, attempt(t.Context(), s, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }), "no reply in time")
	})
}

func TestCancel(t *testing.T) {
	eachService(t, func(t *testing.T, s service) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		wantRetry(t, attempt(ctx, s, func(_ http.ResponseWriter, r *http.Request) {
			cancel()
			<-r.Context().Done()
		}), "no reply")
	})
}

func TestBrokenConnection(t *testing.T) {
	// raw answers with bytes that are not a whole reply, in which URL stands for the request's.
	raw := func(bytes string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
				fmt.Fprint(conn, strings.ReplaceAll(bytes, "URL", r.Host+r.RequestURI))
				conn.Close()
			}
		}
	}
	eachService(t, func(t *testing.T, s service) {
		wantRetry(t, attempt(t.Context(), s, raw("")), "no reply")
		wantRetry(t, attempt(t.Context(), s, raw("URL\r\n\r\n")), "no reply")
		wantRetry(t, attempt(t.Context(), s, raw("HTTP/1.1 302 Found\r\nLocation: ://URL\r\n\r\n")), "no reply")
		err := attempt(t.Context(), s, raw("HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\no"))
		if s.name != receiver.name {
			wantRetry(t, err, "broke off")
		} else if err != nil {
			t.Errorf("got %v, although any 2xx is success", err)
		}
	})
}
