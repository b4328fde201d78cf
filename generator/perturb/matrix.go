package perturb

// A matrix is a constant for a graph, stored row by row.
type matrix struct {
	rows, columns int
	values        []float32
}

func tabulate(rows, columns int, at func(row, column int) float64) matrix {
	m := matrix{rows, columns, make([]float32, rows*columns)}
	for i := range m.values {
		m.values[i] = float32(at(i/columns, i%columns))
	}
	return m
}

func (m matrix) at(row, column int) float64 { return float64(m.values[row*m.columns+column]) }

func (m matrix) transposed() matrix {
	return tabulate(m.columns, m.rows, func(row, column int) float64 { return m.at(column, row) })
}

func (m matrix) times(other matrix) matrix {
	return tabulate(m.rows, other.columns, func(row, column int) (sum float64) {
		for i := range m.columns {
			sum += m.at(row, i) * other.at(i, column)
		}
		return sum
	})
}

// normalised makes every row sum to 1.
func (m matrix) normalised() matrix {
	sums := m.times(tabulate(m.columns, 1, func(_, _ int) float64 { return 1 }))
	return tabulate(m.rows, m.columns, func(row, column int) float64 { return m.at(row, column) / sums.at(row, 0) })
}
