package refill

import (
	"slices"
	"time"

	"gestalt/internal/challenge"
	"gestalt/internal/home"
	"gestalt/internal/site"
	"gestalt/internal/state"
)

// firstAid is the size of a batch for a dry pool.
const firstAid = 24

// kinds returns what to keep in stock. By default that is whatever has had a batch
// or is named by a site, the first known kind if some site takes none of those, and
// audio once the pictures are there.
func kinds(config home.Config, stocks map[string]state.Stock, sites []*site.Site) []string {
	if config.Refill.Kinds != nil {
		return config.Refill.Kinds
	}
	pictures := slices.DeleteFunc(slices.Clone(config.Known), func(kind string) bool {
		named := slices.ContainsFunc(sites, func(s *site.Site) bool { return slices.Contains(s.Kinds, kind) })
		return kind == challenge.Audio || !site.Wanted(sites, kind) || stocks[kind].Latest == nil && !named
	})
	if len(pictures) == 0 {
		return config.Known[:1]
	}
	if slices.ContainsFunc(sites, func(s *site.Site) bool {
		return s.Test == "" && !slices.ContainsFunc(pictures, func(kind string) bool { return s.Takes(kind) })
	}) && !slices.Contains(pictures, config.Known[0]) {
		pictures = append(pictures, config.Known[0])
	}
	if len(stocks) > 0 && slices.Contains(config.Known, challenge.Audio) && site.Wanted(sites, challenge.Audio) {
		return append(pictures, challenge.Audio)
	}
	return pictures
}

// plan returns the batch that a kind needs, if it is low. hourly is its demand.
func plan(config home.Config, kind string, stock state.Stock, hourly float64, now time.Time) (_ Order, low bool) {
	mark := config.Marks().For(kind, hourly)
	o := Follow(config, kind, stock)
	// A batch serves nobody until it is whole, so a thin pool grows by steps. They
	// also double while each is gone as soon as it is made.
	step := max(firstAid, 4*stock.Usable())
	if stock.Latest != nil && now.Sub(stock.Latest.Created) < time.Minute {
		step = max(step, 2*stock.Latest.Count)
	}
	if o.Count = state.Share(kind, config.Refill.Count); mark > config.Refill.Low {
		o.Count = max(o.Count, mark/4)
	}
	o.Count = min(o.Count, step)
	return o, stock.Usable() < mark
}

// Follow returns an order, with no count, for more of what is in stock: from the
// folders in the settings, or else those of the kind's latest batch.
func Follow(config home.Config, kind string, stock state.Stock) Order {
	o := Order{Kind: kind, Inputs: config.Inputs(), NoAudit: config.Refill.NoAudit}
	if stock.Latest != nil {
		o.Inputs = o.Inputs.Or(stock.Latest.Inputs)
	}
	return o
}
