package jobs

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/rs/zerolog"

	"afterword/internal/config"
	"afterword/internal/fault"
	"afterword/internal/outbox"
	"afterword/internal/site"
	"afterword/internal/store"
)

var errSiteTimeout = errors.New("stopped after site_timeout")

// A pass is one site's turn. It holds the site's lock.
type pass struct {
	sites    site.Loader
	settings config.Site
	opts     Options
	session  *store.Session
	log      zerolog.Logger
	began    time.Time // by the clock, which --now does not move

	state  site.State // as stored
	outbox outbox.Outbox
	result Result
}

// Pass brings one site up to date. It reads all of its inputs before it writes,
// so a bad one leaves the database as it was.
func (r *Runner) Pass(ctx context.Context, settings config.Site, opts Options) (Result, error) {
	return r.withPass(ctx, settings, opts, (*pass).run)
}

// Resend tries a site's failed and waiting follow-ups again at once.
// With a subject, or the start of one, it revives only those about it.
func (r *Runner) Resend(ctx context.Context, settings config.Site, subject string) (Result, error) {
	return r.withPass(ctx, settings, Options{}, func(p *pass, ctx context.Context) error {
		if n, err := p.session.Requeue(ctx, settings.Name, subject); err != nil || n == 0 {
			return err
		}
		return p.deliver(ctx)
	})
}

// withPass gives work a site's lock and its stored state, within the time limit.
func (r *Runner) withPass(ctx context.Context, settings config.Site, opts Options, work func(*pass, context.Context) error) (result Result, err error) {
	defer fault.Recover(&err)
	result.Site = settings.Name
	if settings.Problem != nil {
		return result, settings.Problem
	}
	if opts.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, opts.Timeout)
		defer cancel()
		defer func() {
			if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
				err = fmt.Errorf("%w (%s): %w", errSiteTimeout, opts.Timeout, err)
			}
		}()
	}
	p := pass{sites: r.Loader, settings: settings, opts: opts, log: r.Log.With().Str("site", settings.Name).Logger(), result: result}
	if p.session, err = r.DB.Lock(ctx, settings.Name); err != nil {
		return result, err
	}
	defer p.session.Close()
	if err := p.begin(ctx); err != nil {
		return result, err
	}
	err = work(&p, ctx)
	p.result.Queued, p.result.Took = p.outbox.Queued, r.Clock().Sub(p.began)
	return p.result, err
}

func (p *pass) begin(ctx context.Context) (err error) {
	p.began = p.sites.Clock()
	p.state, err = p.sites.State(ctx, p.session.Queries, p.settings)
	if err == nil && !p.opts.DryRun {
		p.state.Now, err = p.sites.WritingTime(p.state.Site)
	}
	p.use(p.state)
	return err
}

// use makes a state the one that follow-ups and the result are made from.
func (p *pass) use(st site.State) {
	p.outbox = outbox.Outbox{Site: p.settings, Now: st.Now, Zone: st.Zone, CommitURL: st.CommitURL, Links: st.Links, HistoryEnds: st.Progress.HistoryEnds}
	p.result.Zone, p.result.Language, p.result.Counted = st.Zone, st.Language, st.Progress.Traffic().Counted
	p.result.FirstPass = p.state.Progress.HistoryEnds == 0 && st.Progress.HistoryEnds != 0
}

func (p *pass) run(ctx context.Context) error {
	err := p.update(ctx)
	// What is queued already goes out even while the repository or the traffic is broken.
	if p.opts.Deliver && !p.opts.DryRun && ctx.Err() == nil {
		err = errors.Join(err, p.deliver(ctx))
	}
	if err != nil {
		return err
	}
	return p.write(ctx, func(q store.Queries) error { return q.SaveSuccess(ctx, p.settings.Name, p.state.Now) })
}

// write runs one transaction, unless this is a dry run.
func (p *pass) write(ctx context.Context, write func(store.Queries) error) error {
	if p.opts.DryRun {
		return nil
	}
	return p.session.Transact(ctx, write)
}

func (p *pass) deliver(ctx context.Context) (err error) {
	sender := outbox.Sender{Outbox: &p.outbox, Session: p.session, Log: p.log, Clock: p.sites.Clock, Began: p.began}
	p.result.Sent, p.result.Unsent, err = sender.Deliver(ctx)
	return err
}
