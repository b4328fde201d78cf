package kind

import "cmp"

// Order counts the pairs of a target and a decoy among some options, and those in which the
// target has the higher score, with ties as half. Their ratio is the area under the ROC curve.
func Order(scores []float64, isTarget func(option int) bool) (right, pairs float64) {
	for target, high := range scores {
		for decoy, low := range scores {
			if isTarget(target) && !isTarget(decoy) {
				right, pairs = right+float64(1+cmp.Compare(high, low))/2, pairs+1
			}
		}
	}
	return right, pairs
}
