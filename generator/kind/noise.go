package kind

import "cmp"

// A Method is a way to compute adversarial noise.
type Method string

// The methods.
const (
	MAPFN Method = "mapfn"
	FGSM  Method = "fgsm"
	PGD   Method = "pgd"
)

// Fusion holds MAPFN's weights for FGM, FGSM, I-FGSM, MI-FGSM and JSMA.
type Fusion [5]float64

// Noise holds the settings of the adversarial noise.
type Noise struct {
	Method  Method  `json:"method"`
	Epsilon float64 `json:"epsilon"` // the largest change to a sample, of 255
	Rounds  int     `json:"rounds"`
	Fusion  Fusion  `json:"fusion"`
}

// Or fills the fields that are not set.
func (n Noise) Or(defaults Noise) Noise {
	return Noise{
		cmp.Or(n.Method, defaults.Method), cmp.Or(n.Epsilon, defaults.Epsilon), cmp.Or(n.Rounds, defaults.Rounds),
		cmp.Or(n.Fusion, defaults.Fusion, Fusion{0.05, 0.05, 0.3, 0.55, 0.05}),
	}
}
