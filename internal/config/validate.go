package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"afterword/internal/message"
	"afterword/internal/model"
	"afterword/notify"
)

const (
	maxNameLength = 200
	// maxLinkLength leaves room for an edit's anchor within the longest link that a chat message keeps.
	maxLinkLength = 180
)

func (s Site) validate() error {
	switch {
	case s.Name == "" || len(s.Name) > maxNameLength || s.Name != model.OneLine(s.Name):
		return fmt.Errorf("name: want one line of at most %d bytes", maxNameLength)
	case !slices.Contains(message.Languages(), s.Language):
		return fmt.Errorf("language: %q is not one of %s", s.Language, strings.Join(message.Languages(), ", "))
	case s.DeployDelay < 0:
		return errors.New("deploy_delay: want a duration of zero or more, such as 2h")
	}
	errs := []error{
		CheckFloors(s.Settle, s.MaxMargin, s.MinVisits), s.Git.Validate(), within("pages", s.Pages.Validate()), within("traffic", s.Traffic.Validate()),
		s.validateMetrics(), s.validateNotify(), checkLink("url", s.URL), checkLink("report_url", s.ReportURL),
	}
	for i, rule := range s.Attribute {
		errs = append(errs, within(fmt.Sprintf("attribute[%d]", i), rule.Validate()))
	}
	return errors.Join(errs...)
}

// CheckFloors checks the settings that say how much evidence a verdict needs.
func CheckFloors(settle int, maxMargin float64, minVisits int) error {
	switch {
	case settle < 0 || settle > 60:
		return errors.New("settle: want a number of days from 0 to 60")
	case !(maxMargin > 0 && maxMargin <= 100):
		return errors.New("max_margin: want a number of points above 0, and at most 100")
	case minVisits < 0:
		return errors.New("min_visits: want a number of zero or more")
	}
	return nil
}

func (s Site) validateNotify() error {
	for _, outcome := range s.NotifyOn {
		if !outcome.Measured() {
			return fmt.Errorf("notify_on: %q is not one of %v", outcome, measuredOutcomes)
		}
	}
	for i, destination := range s.Notify {
		if err := destination.Validate(); err != nil {
			return fmt.Errorf("notify[%d]: %w", i, err)
		}
		label := destination.Label()
		if slices.ContainsFunc(s.Notify[:i], func(other notify.Settings) bool { return other.Label() == label }) {
			return fmt.Errorf("notify[%d]: two destinations are called %q; give each a name", i, label)
		}
	}
	return nil
}

// checkLink checks an address that people are sent to. Nothing is fetched from it, so a row
// needs no permission to name it. It is stored and posted, so it may hold no password.
func checkLink(key, address string) error {
	if address != "" && (!message.Linkable(address) || strings.Contains(address, "#") || len(address) > maxLinkLength) {
		return fmt.Errorf("%s: want an http or https URL of at most %d characters, with no password or #anchor; "+
			"percent-encode all but ASCII letters, digits and . ~ : / + = ? _ -", key, maxLinkLength)
	}
	return nil
}

// within names the key that an error is about, unless the error already starts with it.
func within(key string, err error) error {
	if err == nil || strings.HasPrefix(err.Error(), key) {
		return err
	}
	return fmt.Errorf("%s: %w", key, err)
}
