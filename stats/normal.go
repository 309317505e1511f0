package stats

import (
	"errors"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
)

// flat is the prior variance of a term about which nothing is assumed.
const flat = 1e6

// A step is a regressor that goes from 0 to size at a point. A term may have several.
type step struct {
	at, term int
	size     float64
}

// A curve is a regressor of any shape, with a value for each point.
type curve struct {
	term   int
	values []float64
}

// normal holds the normal equations of generalised least squares, X'V⁻¹X and
// X'V⁻¹y, summed over series. The data y are the last term. Each product of two
// terms is kept on either side of the diagonal, so the matrix meant is half + half'.
type normal struct {
	terms int // without the data
	half  []float64
}

func newNormal(terms int) *normal {
	return &normal{terms, make([]float64, (terms+1)*(terms+1))}
}

func (n *normal) plus(other *normal) *normal {
	return &normal{n.terms, floats.AddTo(make([]float64, len(n.half)), n.half, other.half)}
}

func (n *normal) row(term int) []float64 { return n.half[term*(n.terms+1):][:n.terms+1] }

func (n *normal) at(i, j int) float64 { return n.row(i)[j] + n.row(j)[i] }

// add adds one series, times a weight. The filter has run forward and backward, the
// steps are in the order of their points, and the curves' values are overwritten.
func (n *normal) add(f *filter, steps []step, curves []curve, weight float64) {
	n.addSteps(f, steps, weight)
	for j, c := range curves {
		f.innovate(c.values)
		for i, other := range curves[:j+1] {
			sum := 0.0
			for at := range f.stages {
				sum += c.values[at] * other.values[at] * f.stages[at].precision
			}
			if i == j {
				sum /= 2
			}
			n.row(c.term)[other.term] += weight * sum
		}
	}
	for _, c := range curves {
		f.score(c.values)
		row := n.row(c.term)
		for _, s := range steps {
			row[s.term] += weight * s.size * c.values[s.at]
		}
	}
}

// A carried is a step's column of N on its way back through the earlier points.
type carried struct {
	term         int
	level, drift float64
}

// addSteps adds the products of the steps. For points i <= j, the information of two steps is the first element
// of L[i]'…L[j-1]' N[j]. All later steps go back through each point together, so that no product waits for the last.
func (n *normal) addSteps(f *filter, steps []step, weight float64) {
	later, at := f.later[:0], len(f.stages)-1
	for i := len(steps) - 1; i >= 0; i-- {
		s, row := steps[i], n.row(steps[i].term)
		for ; at > s.at+1; at-- {
			f.stages[at-1].carry(later, row, 0)
		}
		if at > s.at {
			at--
			f.stages[at].carry(later, row, s.size)
		} else {
			for _, c := range later {
				row[c.term] += s.size * c.level
			}
		}
		own := carried{s.term, weight * s.size * f.stages[at].onLevel, weight * s.size * f.stages[at].onDrift}
		row[s.term] += s.size * own.level / 2
		later = append(later, own)
	}
	f.later = later
}

// carry takes later steps back through a point, and adds their products with a step of a given size there.
// It is the innermost loop of a fit.
func (k stage) carry(later []carried, row []float64, size float64) {
	for j := range later {
		c := &later[j]
		level, drift := k.back(c.level, c.drift)
		c.level, c.drift = level, drift
		row[c.term] += size * level
	}
}

// A solution is the posterior of the terms.
type solution struct {
	mean   []float64
	free   []int // the terms that were not held at 0
	factor blas64.Triangular
}

var errSingular = errors.New("the model's equations have no single solution")

// solve gives each term a normal prior around 0 with the given variance, and solves
// Henderson's mixed model equations. A variance of 0 holds its term at 0.
func (n *normal) solve(priors []float64) (*solution, error) {
	s := &solution{free: make([]int, 0, n.terms)}
	for term, variance := range priors {
		if variance > 0 {
			s.free = append(s.free, term)
		}
	}
	size := len(s.free)
	a := blas64.Symmetric{Uplo: blas.Lower, N: size, Stride: size, Data: make([]float64, size*size)}
	for i, term := range s.free {
		for j, other := range s.free[:i+1] {
			a.Data[i*size+j] = n.at(term, other)
		}
		a.Data[i*size+i] += 1 / priors[term]
	}
	var ok bool
	if s.factor, ok = lapack64.Potrf(a); !ok {
		return nil, errSingular
	}
	s.mean = s.divide(n.terms, func(term int) float64 { return n.at(n.terms, term) })
	return s, nil
}

// covariance returns a term's covariance with every term.
func (s *solution) covariance(term int) []float64 {
	return s.divide(len(s.mean), func(other int) float64 {
		if other == term {
			return 1
		}
		return 0
	})
}

// reading returns a term's mean and variance.
func (s *solution) reading(term int) reading { return reading{s.mean[term], s.covariance(term)[term]} }

// divide returns A⁻¹b, with 0 for each term that is held.
func (s *solution) divide(terms int, b func(term int) float64) []float64 {
	x := blas64.Vector{N: len(s.free), Inc: 1, Data: make([]float64, len(s.free))}
	for i, term := range s.free {
		x.Data[i] = b(term)
	}
	blas64.Trsv(blas.NoTrans, s.factor, x)
	blas64.Trsv(blas.Trans, s.factor, x)
	all := make([]float64, terms)
	for i, term := range s.free {
		all[term] = x.Data[i]
	}
	return all
}
