package learn

import (
	"errors"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// A Pair is a query, and the features of its right options less those of its wrong ones.
type Pair struct{ Query, Contrast []float64 }

// Match returns, for any query, the direction in which the features of its right options lie.
// It whitens both sides, as canonical correlation does. Where a query only names a class, that
// is linear discriminant analysis.
func Match(pairs []Pair, options [][]float64) (func(query []float64) []float64, error) {
	var queries, contrasts [][]float64
	for _, pair := range pairs {
		queries, contrasts = append(queries, pair.Query), append(contrasts, pair.Contrast)
	}
	var moments, half, weights mat.Dense
	moments.Mul(matrix(queries).T(), matrix(contrasts))
	var ofQueries, ofOptions mat.SymDense
	ofQueries.SymOuterK(1/float64(len(queries)), matrix(queries).T())
	stat.CovarianceMatrix(&ofOptions, matrix(options), nil)
	err := errors.Join(half.Solve(shrink(&ofQueries, len(queries)), &moments), weights.Solve(shrink(&ofOptions, len(options)), half.T()))
	return func(query []float64) []float64 {
		var key mat.VecDense
		key.MulVec(&weights, mat.NewVecDense(len(query), query))
		return key.RawVector().Data
	}, err
}

func matrix(rows [][]float64) *mat.Dense {
	return mat.NewDense(len(rows), len(rows[0]), slices.Concat(rows...))
}

// shrink adds to the diagonal of moments from n examples, and the more so the fewer they are.
func shrink(moments *mat.SymDense, n int) *mat.SymDense {
	size := moments.SymmetricDim()
	ridge := moments.Trace()*(0.1/float64(size)+2/float64(n)) + 1e-12
	for i := range size {
		moments.SetSym(i, i, moments.At(i, i)+ridge)
	}
	return moments
}
