package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"afterword/gitwatch"
	"afterword/internal/model"
	"afterword/internal/traffic"
)

// maxCustomMetrics bounds a pass's work, which grows with each.
const maxCustomMetrics = 20

// A Goal says which metric a skill's edits are judged by. One with no skill is for all other edits.
type Goal struct {
	Skill  string `mapstructure:"skill"`
	Metric string `mapstructure:"metric"`
}

// Sources returns where the site's metrics come from, its traffic first.
func (s Site) Sources() []traffic.Source {
	sources := []traffic.Source{s.Traffic.Source(!s.judgesBounces())}
	if s.Search != nil {
		sources = append(sources, s.Search.Source(s.Dir))
	}
	for _, custom := range s.Metrics {
		sources = append(sources, custom.Source(s.Dir))
	}
	return sources
}

// judgesBounces reports whether the traffic's own rate is the goal of any edit. If not, a file of visits alone will do.
func (s Site) judgesBounces() bool {
	hasDefault := slices.ContainsFunc(s.Goals, func(g Goal) bool { return g.Skill == "" })
	return !hasDefault || slices.ContainsFunc(s.Goals, func(g Goal) bool { return s.Traffic.Metric().IsCalled(g.Metric) })
}

// AllMetrics returns the metrics of all of the site's sources. The first is its traffic's rate.
func (s Site) AllMetrics() (metrics []model.Metric) {
	for _, source := range s.Sources() {
		metrics = append(metrics, source.Metrics...)
	}
	return metrics
}

// GoalsBySkill returns the metric that each skill's edits are judged by. That of "" is for all others.
func (s Site) GoalsBySkill() map[string]model.Metric {
	metrics := s.AllMetrics()
	goals := map[string]model.Metric{"": metrics[0]}
	for _, g := range s.Goals {
		goals[g.skill()], _ = model.FindMetric(metrics, g.Metric) // validated
	}
	return goals
}

func (g Goal) skill() string {
	name, _ := gitwatch.SkillName(g.Skill) // validated, or empty
	return name
}

func (s Site) validateMetrics() error {
	if len(s.Metrics) > maxCustomMetrics {
		return fmt.Errorf("metrics: want at most %d", maxCustomMetrics)
	}
	var errs []error
	if s.Search != nil {
		errs = append(errs, s.Search.Validate())
	}
	taken := append(model.KnownMetrics(), s.Traffic.Metric())
	for i, custom := range s.Metrics {
		err := custom.Validate()
		if _, missing := model.FindMetric(taken, custom.Name); err == nil && missing == nil {
			err = fmt.Errorf("name: another metric is called %q", custom.Name)
		}
		if err != nil && !strings.HasPrefix(err.Error(), "metrics") {
			err = fmt.Errorf("metrics[%d]: %w", i, err)
		}
		errs, taken = append(errs, err), append(taken, model.Metric{Name: custom.Name})
	}
	for i := range s.Goals {
		errs = append(errs, within(fmt.Sprintf("goals[%d]", i), s.validateGoal(i)))
	}
	return errors.Join(errs...)
}

func (s Site) validateGoal(i int) error {
	g := s.Goals[i]
	if _, err := gitwatch.SkillName(g.Skill); g.Skill != "" && err != nil {
		return fmt.Errorf("skill: %w", err)
	}
	if slices.ContainsFunc(s.Goals[:i], func(other Goal) bool { return other.skill() == g.skill() }) {
		return errors.New("an edit has one goal, and an earlier entry is for the same skill")
	}
	_, err := model.FindMetric(s.AllMetrics(), g.Metric)
	return err
}
