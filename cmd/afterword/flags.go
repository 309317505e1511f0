package main

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"

	"afterword/internal/config"
	"afterword/internal/traffic"
	"afterword/internal/traffic/export"
)

// flags are those that several commands take.
type flags struct {
	configFile, site, database, logFormat string
	apiURL                                string
	json, csv, markdown                   bool
	now                                   momentFlag

	// These describe one site with no config file.
	repo, traffic, branch, root string
	host, dateOrder             string
	prefix                      optionalFlag
	columns                     map[string]string
}

func (f *flags) withConfig(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().StringVar(&f.configFile, "config", "", "the config `file` (default "+config.DefaultFile+")")
	cmd.Flags().StringVar(&f.database, "db", "", "the database: a `path`, or a postgres:// URL")
	return cmd
}

// withSites adds the flags that say which database and sites a command is about.
func (f *flags) withSites(cmd *cobra.Command) *cobra.Command {
	f.withConfig(cmd).Flags().StringVar(&f.site, "site", "", "only the site of this `name`")
	return f.withOneSite(cmd, "with no config file: ")
}

// withOneSite adds the flags that describe a site.
func (f *flags) withOneSite(cmd *cobra.Command, when string) *cobra.Command {
	set := cmd.Flags()
	set.StringVar(&f.repo, "repo", "", when+"the repository's `path` or URL (default .)")
	set.StringVar(&f.branch, "branch", "", when+"the published `branch`")
	set.StringVar(&f.root, "root", "", when+"the `folder` of the pages")
	set.Var(&f.prefix, "prefix", when+"what the pages' URLs start with")
	return f.withTraffic(cmd, when)
}

// withTraffic adds the flags that describe a traffic file.
func (f *flags) withTraffic(cmd *cobra.Command, when string) *cobra.Command {
	set := cmd.Flags()
	set.StringVar(&f.traffic, "traffic", "", when+"the traffic `file` or glob")
	set.StringVar(&f.host, "host", "", when+"the `host` to count, if the file has several (traffic.host)")
	set.StringVar(&f.dateOrder, "date-order", "", when+"`dmy` or mdy, if the file's dates could be either (traffic.date_order)")
	set.StringToStringVar(&f.columns, "columns", nil, when+"the file's headers by `role`, such as page=Seite,visits=Besuche (traffic.columns)")
	return cmd
}

func (f *flags) trafficFile() (traffic.Settings, error) {
	columns, err := export.ParseColumns(f.columns)
	if err != nil {
		return traffic.Settings{}, usagef("--columns: %w", err)
	}
	source := traffic.Settings{File: f.traffic, Host: f.host, Columns: columns, DateOrder: export.DateOrder(f.dateOrder)}
	if err := source.Validate(); err != nil {
		return traffic.Settings{}, usageError{err}
	}
	return source, nil
}

func (f *flags) withJSON(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVar(&f.json, "json", false, "print JSON")
	return cmd
}

func (f *flags) withNow(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().Var(&f.now, "now", "act as at this date or time: later commits and traffic are invisible")
	return cmd
}

// withAll adds all of the common flags.
func (f *flags) withAll(cmd *cobra.Command) *cobra.Command {
	return f.withSites(f.withJSON(f.withNow(cmd)))
}

// withSheets is withAll for a command whose list can also be exported.
func (f *flags) withSheets(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVar(&f.csv, "csv", false, "print CSV, for a spreadsheet")
	cmd.Flags().BoolVar(&f.markdown, "markdown", false, "print a Markdown table")
	f.withAll(cmd).MarkFlagsMutuallyExclusive("json", "csv", "markdown")
	return cmd
}

func (f *flags) describesSite() bool {
	return cmp.Or(f.repo, f.traffic, f.branch, f.root, f.host, f.dateOrder) != "" || f.prefix.set || len(f.columns) > 0
}

// loadConfig reads the config file, or makes one site of the flags.
func (f *flags) loadConfig() (config.Config, error) {
	if !f.describesSite() {
		return config.Load(f.configFile)
	}
	// Without its file's rules, a pass over a configured site would withdraw its edits.
	if _, err := os.Stat(config.DefaultFile); f.configFile != "" || err == nil && f.database == "" {
		return config.Config{}, usagef("--repo, --traffic and their like describe a site with no config file: "+
			"put them in %s or, to keep the two apart, use them with --db alone", cmp.Or(f.configFile, config.DefaultFile))
	}
	return f.flagConfig()
}

func (f *flags) flagConfig() (config.Config, error) {
	repo := cmp.Or(f.repo, ".")
	f.site = cmp.Or(f.site, config.NameFor(repo))
	settings := map[string]string{"name": f.site, "repo": repo, "branch": f.branch, "pages.root": f.root,
		"traffic.file": f.traffic, "traffic.host": f.host, "traffic.date_order": f.dateOrder}
	if f.prefix.set {
		settings["pages.prefix"] = f.prefix.value
	}
	for role, header := range f.columns {
		settings["traffic.columns."+role] = header
	}
	c, err := config.ForSite(settings)
	if err == nil && f.traffic == "" { // only a pass needs it
		c.Sites[0].Problem = usagef("give --traffic too")
	}
	return c, err
}

func require(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		cobra.CheckErr(cmd.MarkFlagRequired(name))
	}
}
