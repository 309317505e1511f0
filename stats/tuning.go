package stats

// Every number that was chosen rather than derived. Deviations are of the
// log-odds unless they say otherwise: at a rate of 50%, 0.04 is one point.
// They were chosen on the two Spack sites and on simulated ones.

// How pages move when nobody changes them.
const (
	driftMemory  = 0.8  // the share of a page's drift left a week later; real pages recover from a bad spell in about three weeks
	driftTypical = 0.1  // the drift's deviation on a site too small to show its own
	driftLogSD   = 0.7  // the deviation of that figure's logarithm: sites differ about twofold
	levelWalk    = 0.03 // the variance that a page's lasting level gains in a week, as a share of the drift's; old weeks say less than new
	levelSpread  = 0.15 // how far pages' rates differ, as a fraction, on a site too small to show it
	levelPages   = 5    // how many pages that figure counts for
	sectionShare = 0.08 // the least that a folder drifts as one, as a share of a page's drift variance
	sectionSD    = 8    // how many times that least it may well be, which sets how readily the folders' own evidence is believed
)

// The noise of a day's rate.
const (
	samplingSD    = 0.3  // how far sampling noise may be from a coin's, as a multiple; readers who return make it more
	samplingLeast = 0.8  // the least that multiple is fitted as
	dailyTypical  = 0.02 // the variance of day-to-day noise where the site cannot show it, and the doubt about that
	dailyLeast    = 0.001
	otherAudience = 0.3  // how far, as a fraction, the rate of a spike's visitors lies from the page's own
	priorVisits   = 10   // visits at the site's rate that join each page's, to keep a quiet page's level off 0 and 1
	oldWeight     = 0.25 // what a visit from before the recent weeks counts for in a page's level
	recentWeeks   = 12   // the weeks before a landing that say what is usual for a page
)

// How a day departs from the rest of its week.
const (
	weekdayEffect = 0.12 // on the same day of every week; weekends on the real sites are about this far off
	singleDay     = 0.07 // and on one day alone
)

// How a new page comes to its lasting level, and a change to its whole effect, as search engines and links find them.
const (
	settlingWeeks = 2.5  // in which the distance falls to 1/e
	rateSettling  = 0.15 // how far away its rate starts
	countSettling = 0.6  // and its count
	ownSettling   = 0.7  // how far the edited pages may start from other new ones, as a multiple of that
	slowGain      = 0.3  // how much of a change's effect on a slow metric is yet to come as it lands
	slowDays      = 21   // for how long that matters to a score
)

// How the whole site moves.
const (
	siteSmooth = 0.08 // its weekly step while the noise is fitted; were it free, it would soak up a small site's noise
	siteFree   = 0.5  // its weekly step while an effect is estimated: wide enough for a redesign
	siteJump   = 0.1  // a weekly step beyond which it may be a change in counting, and not in readers
	scalingSD  = 0.85 // how much of such a jump may scale every page's bounces, or its other visits, instead of its odds
)

// siteMoves is how far a whole site moves between a baseline and a window: mostly
// by under a point, at times by a redesign or a bot filter, and seldom by anything.
// The deviations are fractions. It is the one prior that trades bias for power.
var siteMoves = mixture{{0.84, 0.007}, {0.15, 0.06}, {0.01, 1}}

// typicalSteps is what changes do on a site that has not yet shown its own: nothing, about 7 points, or about 20.
var typicalSteps = mixture{{0.5, 0}, {0.42, 0.3}, {0.08, 0.85}}

// The components of a prior of steps, after the first.
const ordinary, huge = 1, 2

// The steps of other changes.
const (
	typicalChanges = 6    // how many changes typicalSteps counts for against the site's own
	stepFloor      = 0.8  // no step's prior variance is under this share of an ordinary one's, however idle it looks
	pageShare      = 0.12 // the variance of one page's step around its change's, as a share of the change's
	sameDayStep    = 0.3  // the least deviation of a step that no day tells from the edit's, however idle the site
	pageSpread     = 0.05 // the deviation of the same while a change is being read, so that one busy page does not speak for the rest
	outlier        = 3    // standard errors, beyond which a page's step is not its change's
	overlapZ       = 2    // likewise for the edited pages together, against the controls that share the change
	overlapShare   = 0.5  // the variance of such a departure that confidence allows for unseen, as a share of the change's
	authorMean     = 0.1  // the deviation of the mean of one author's steps
	scoredMean     = 0.3  // the same while skills are scored, which must leave room for a skill that does much
)

// Allowances for the model's being wrong.
const (
	baseFreedom          = 60    // degrees of freedom of an estimate's error, since every variance in it is itself an estimate
	tailFreedom          = 8     // of the t distribution by which the drift is fitted, so that one wild week does not decide
	maxSquaredResidual   = 16    // the most that one squared, standardised residual counts for
	dispersionPriorWeeks = 4     // unsurprising weeks that join each page's own, when its dispersion is judged
	inflationPriorPages  = 30    // likewise, controls that missed by just what was foretold
	pooledBias           = 0.005 // as a fraction: each edit's estimate is a little off by how its pages were picked, and that does not average out
	typicalTrend         = 0.005 // a week, as a fraction: a trend that could pass for an effect
	typicalEffect        = 0.07  // as a fraction: the effect that such a trend is weighed against
	trendLogOdds         = 0.55  // the log of the prior odds on the trend
)

// Changes of audience. The first four are multiples of a page's usual share of the site's visits.
const (
	surge        = 1.5  // over which a window has another audience
	crowded      = 1.6  // likewise for one week, which varies more
	leastShare   = 0.3  // under which the page's visits are no longer being counted
	widestSurge  = 1.75 // the most that surge is raised to for one page among several, on a site whose pages' shares wander
	wanderLimit  = 2.3  // it is raised to so many standard deviations of that wandering
	wanderPages  = 10   // given so many controls
	wanderVisits = 50   // with so many visits in the window
	beyondChance = 3    // standard deviations of counting noise that such a share must also lie from the usual one
	spike        = 2.5  // likewise, for a day's visits beyond a surge to be another audience's
	siteSpike    = 4    // the most, as a multiple of its usual day, that one page adds to the site's volume
	leastChurn   = 0.05 // the turnover of the site's audience under which visits have only wandered
	churnRate    = 0.75 // how differently, as a fraction, those who came or went may bounce
)

// Collapses of tracking. A share of visits can well fall to the lesser of `kept` times
// itself and itself less `lost`: on a page by an edit, and on a site by itself.
const (
	pageKept, pageLost = 0.55, 0.2
	siteKept, siteLost = 0.8, 0.1
	leastKept          = 1.0 / 6 // but never to under this share of itself
	collapseDepth      = 1.0 / 3 // a collapse is to this share of the believable floor
	collapseLLR        = 5.0     // the log likelihood ratio that shows one
	collapseDayLLR     = 1.65    // the most of that from one day, so that it takes four
	collapseMatters    = 0.25    // the share of the margin by which one page's collapse must move the effect, to spoil it
	collapseLead       = 28      // days before the landing in which one counts
	collapseVisits     = 30      // at the old rate, that join the window's: a few visits prove nothing about what is usual
)

// Rates other than bounce rate. The priors and limits above that are fractions are multiplied by Kind.Scale.
const (
	middle         = 0.3   // from this level to 1 less it, the scale is 1
	rareKept       = 0.4   // the least that the scale lowers leastKept to, as a multiple
	absentExpected = 25    // how many of an outcome must have been due for none at all to be a collapse
	rarest         = 0.001 // the level under which it shrinks no further
)

// crawlers is how much further than the busiest pages the quietest move at a landing: hardly at all, unless something visits every page alike.
var crawlers = mixture{{0.9, 0.05}, {0.07, 0.4}, {0.03, 1.2}}

// Counts. Deviations are of the logarithm: 0.1 is about a tenth. They were chosen on
// the Spack tutorial, and on the first halves of the traffic of the Spack and pvlib docs.
const (
	countScale     = 4.0   // what a fraction of bounce rate stands for, as it does in log-odds at a rate of 50%
	logShift       = 0.6   // the share of a page's usual count that is added before the logarithm is taken
	shortfallFloor = 0.3   // with it, the logarithm's shortfall is about right for Poisson counts down to a mean of 0.2
	overdispersion = 1.7   // how much more a week's count varies than its days' differences show, since readers come back
	poissonPairs   = 10.0  // pairs of days with Poisson noise that join the site's own
	weeklyNoise    = 0.004 // the variance of a week that no number of visits lessens
	countMemory    = 0.72  // driftMemory for counts, whose bad spells are shorter
	countTrend     = 3.4   // standard errors by which a count's trend must stand out: its drift often looks like one, and seldom goes on
	countWalk      = 0.03  // levelWalk for counts: readers come and go for good more than their habits change
	busyPage       = 10.0  // visits a day at which a page's drift is as large as its counting noise over a week
	countFreedom   = 20    // baseFreedom for counts, whose errors have heavier tails
	countSurge     = 4.0   // the multiple of its share that is more than an edit brings a page
	reboundSD      = 0.25  // how far the share of a dip that comes back may be from the model's, on one site in one season
	ownRebound     = 0.15  // and how far from the controls', for pages that slipped together
	ownSeason      = 0.25  // how much deeper than the site's, as a share, the edited pages' holidays may be
	spreadPages    = 1     // pages that agree, which join an edit's own when their disagreement is judged
	jointResidualZ = 3.5   // standard deviations of the edited pages' joint surprise from which their rebound is more in doubt; at twice that, it is unknown
	burstZ         = 4.0   // standard deviations of counting noise by which a burst stands out from the rest of its window
	burstRatio     = 1.45  // and the least multiple of the rest that it is, or they are of it
	siteLeap       = 0.38  // a move of the controls that is more than a season's
	spikeDays      = 28    // the days among which one is judged a spike
	dipDays        = 28    // the days before a landing by which a page is seen to have slipped
)

// Bounds on the work, beyond which more adds no precision.
const (
	busyControl       = 400 // visits in four weeks at which a control says half as much as the busiest could
	baseControls      = 48  // a study needs so many busy controls, and controlsPerPage for each edited page
	controlsPerPage   = 16
	MaxControls       = 160 // or, in a study, three for each edited page
	maxStudyChanges   = 48  // changes whose pages share one term; see model.share
	maxScoreChanges   = 256
	maxStudyAuthors   = 8  // authors whose steps have a mean of their own
	maxScoreAuthors   = 64 // likewise, besides those that are scored
	maxStudySections  = 16
	dayEffectControls = 48 // controls from which the day effects are read
)
