package site

import (
	"context"
	"encoding/json"
	"time"

	"afterword/gitwatch"
	"afterword/internal/config"
	"afterword/internal/judge"
	"afterword/internal/model"
	"afterword/internal/pages"
	"afterword/internal/store"
	"afterword/internal/traffic"
)

// Options adjust what an update reads.
type Options struct {
	// Unlabelled is the days on which changes with no skill become edits, whatever the settings say. Nil for none.
	Unlabelled *model.Days
	// EditsFrom is the first landing day whose edits need their traffic.
	EditsFrom model.Day
	// TrafficFrom, if set, is the first day that a service is asked for, whatever the edits need.
	TrafficFrom model.Day
	// AcceptTraffic believes a read even if it contradicts what is stored.
	AcceptTraffic bool
	// Reread reads the repository's settings and the traffic even if they seem unchanged.
	Reread bool
}

// An Update brings a Site up to date in three steps, and notes what has to be stored.
type Update struct {
	*Site
	Notes           []string
	Warnings        []string
	CatalogWarnings []string

	db       store.Queries
	settings config.Site
	opts     Options
	before   State // as stored

	history *historyChange // nil unless the history was read again
	inputs  inputChanges
	changes store.Update
	changed map[string]bool // the IDs of the edits that have to be stored
}

// Update starts bringing a stored site up to date, in place.
func (s *Site) Update(db store.Queries, settings config.Site, opts Options) *Update {
	return &Update{Site: s, db: db, settings: settings, opts: opts, before: s.State, changed: map[string]bool{}, inputs: inputChanges{counts: map[string]dayChanges{}}}
}

// Run takes all of the steps. If it fails, the site is of no further use.
func (u *Update) Run(ctx context.Context, repo *gitwatch.Repo) error {
	if err := u.FollowHistory(ctx, repo); err != nil {
		return err
	}
	if err := u.CollectTraffic(ctx); err != nil {
		return err
	}
	return u.FindEdits(ctx)
}

// FindEdits is the last step. It matches the pages to the traffic, gathers the changes
// into edits, and marks those that have to be judged again.
func (u *Update) FindEdits(ctx context.Context) error {
	if err := u.fitPages(ctx); err != nil {
		return err
	}
	u.Progress.Rules, u.Progress.Code = rulesOf(u.settings), codeVersion()
	u.Progress.Settings, u.Progress.AllCommits = u.settingsFingerprint(u.settings), u.settings.AllCommits
	if u.history != nil {
		if err := u.regroup(ctx); err != nil {
			return err
		}
	}
	u.reopen()
	return nil
}

// Changes returns what a pass has to store.
func (u *Update) Changes() store.Update {
	changes := u.changes
	changes.Site, changes.Progress = u.Site.Site, u.Progress
	changes.Site.LastPass = u.Now
	for _, e := range u.Edits {
		if u.changed[e.ID] {
			changes.Edits = append(changes.Edits, e)
		}
	}
	return changes
}

// Unchanged reports whether an update would find nothing new, without loading the site.
// If so, it also returns what a pass has to store: only that it has looked.
func (st State) Unchanged(ctx context.Context, q store.Queries, repo *gitwatch.Repo, settings config.Site, opts Options) (store.Update, bool, error) {
	p := st.Progress
	if p.Code != codeVersion() || p.Settings != st.settingsFingerprint(settings) || !st.trafficUnchanged(settings, opts) {
		return store.Update{}, false, nil
	}
	look, err := st.lookAt(ctx, q, repo, settings, opts)
	st.LastPass, p.Known = st.Now, look.known
	return store.Update{Site: st.Site, Progress: p}, err == nil && !look.isNew, err
}

func rulesOf(s config.Site) store.Rules {
	return store.Rules{DeployDelay: s.DeployDelay, Settle: s.Settle, MaxMargin: s.MaxMargin, MinVisits: s.MinVisits, Goals: s.GoalsBySkill()}
}

// settingsFingerprint covers every setting that can make an edit, or make one measurable.
func (st State) settingsFingerprint(s config.Site) string {
	var series []string
	for _, source := range st.Progress.Sources {
		series = append(series, source.State.Series)
	}
	return fingerprint(s.Git.Location(), s.Git.Branch, s.Pages, s.Skills, s.Attribute, s.AllCommits, s.Timezone, s.Language, rulesOf(s), s.AllMetrics(), series)
}

// codeVersion covers the code that derives what is stored, so that a mend of it reaches old history.
func codeVersion() string {
	return fingerprint(gitwatch.Version, pages.Version, traffic.Version, judge.Method)
}

// fingerprint returns a short text that changes when one of the values does.
func fingerprint(values ...any) string {
	text, err := json.Marshal(values)
	if err != nil {
		panic(err) // settings hold nothing that JSON cannot
	}
	return model.NewID(string(text))
}

// landingDay returns the day on which a change that reached the branch at a time reached readers.
func (u *Update) landingDay(arrived time.Time) model.Day {
	return u.Day(arrived.Add(u.settings.DeployDelay))
}
