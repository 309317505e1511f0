package jobs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rs/zerolog"

	"afterword/internal/config"
	"afterword/internal/fault"
	"afterword/internal/model"
	"afterword/internal/outbox"
	"afterword/internal/site"
	"afterword/internal/store"
)

var errSiteTimeout = errors.New("stopped after site_timeout")

// Options bound a pass. `run`, `worker` and `backfill` differ only in these.
type Options struct {
	model.Days         // the landing days of the edits to judge
	AllCommits    bool // make edits of unlabelled changes, whatever the site says
	Remeasure     bool // judge even those that are final
	AcceptTraffic bool // believe the traffic even if it contradicts what is stored
	QueueHistory  bool // queue follow-ups for results that are history, too
	Deliver       bool
	DryRun        bool // store nothing
	List          bool // return Result.Edits
	Timeout       time.Duration
	Progress      func(judged, total int) // may be nil
}

func (o Options) forUpdate() site.Options {
	opts := site.Options{EditsFrom: o.Since, AcceptTraffic: o.AcceptTraffic}
	if o.AllCommits {
		opts.Unlabelled = &o.Days
	}
	return opts
}

// A Result is what a pass did for one site.
type Result struct {
	Site      string
	Zone      *time.Location
	FirstPass bool
	Stale     bool         // some edit's traffic is over a week overdue
	Counted   model.Days   // the first and last day of the traffic; zero if there is none
	Edits     []model.Edit // all within the bounds, if asked for
	Changed   []model.Edit // those that are new, or have a new verdict or reason
	News      []model.News // what there is to tell, whether or not it is for chat
	Queued    int          // follow-ups
	Sent      int
	Unsent    int
	Took      time.Duration
}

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
	p.result.Zone, p.result.Counted = st.Zone, st.Progress.Traffic().Counted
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

// update stores what is new, and then judges the edits that are due.
func (p *pass) update(ctx context.Context) error {
	u, err := p.refresh(ctx)
	if err != nil {
		return err
	}
	if u == nil {
		return p.reviewStored(ctx)
	}
	p.use(u.State)
	for _, note := range u.Notes {
		p.log.Info().Msg(note)
	}
	for _, warning := range slices.Concat(u.CatalogWarnings, u.SourceWarnings(), u.Warnings) {
		p.log.Warn().Msg(warning)
	}
	if err := p.save(ctx, u.Changes()); err != nil {
		return err
	}
	if err := p.measure(ctx, u.Site); err != nil {
		return err
	}
	p.review(u.State, u.Edits)
	return u.Outages()
}

// refresh brings the site up to date in memory. Most passes have nothing to do:
// then it only records that it looked, and returns nil without loading the site.
func (p *pass) refresh(ctx context.Context) (*site.Update, error) {
	ctx, err := p.settings.Confine(ctx)
	if err != nil {
		return nil, err
	}
	repo, err := p.sites.OpenRepository(ctx, p.settings)
	if err != nil {
		return nil, err
	}
	defer repo.Close()
	if warning := repo.Warning(); warning != "" {
		p.log.Warn().Msg(warning)
	}
	q, opts := p.session.Queries, p.opts.forUpdate()
	looked, unchanged, err := p.state.Unchanged(ctx, q, repo, p.settings, opts)
	if err != nil {
		return nil, err
	}
	due, err := q.AnyDue(ctx, p.settings.Name, p.state.Today())
	if err != nil {
		return nil, err
	}
	if unchanged && !due && !p.opts.Remeasure && !p.opts.QueueHistory && !p.opts.DryRun {
		return nil, p.save(ctx, looked)
	}
	s, err := p.state.Load(ctx, q, model.Days{})
	if err != nil {
		return nil, err
	}
	u := s.Update(q, p.settings, opts)
	return u, u.Run(ctx, repo)
}

func (p *pass) save(ctx context.Context, changes store.Update) error {
	return p.write(ctx, func(q store.Queries) error {
		if err := q.Save(ctx, changes); err != nil {
			return err
		}
		if err := p.outbox.QueueEvents(ctx, q, changes, p.state.LastPass, p.state.Progress.Head); err != nil {
			return err
		}
		return outbox.Revise(ctx, q, changes.Edits)
	})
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

func (p *pass) reviewStored(ctx context.Context) error {
	if !p.opts.List && !p.state.MayBeStale() {
		return nil
	}
	edits, err := p.session.Edits(ctx, p.settings.Name)
	p.review(p.state, edits)
	return err
}

// review warns if the site is stale, and lists its edits if that was asked for.
func (p *pass) review(st site.State, edits []store.Edit) {
	if staleness := st.Staleness(edits); staleness != "" {
		p.log.Warn().Msg(staleness)
		p.result.Stale = true
	}
	for _, e := range edits {
		if p.opts.List && p.opts.Contains(st.Day(e.Landed)) {
			e.Verdict = e.AfterPass(st.Today())
			p.result.Edits = append(p.result.Edits, e.Edit)
		}
	}
}
