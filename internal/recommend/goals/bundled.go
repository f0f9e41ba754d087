package goals

import (
	"math/rand/v2"
	"strconv"

	"github.com/educe-ilp/educe/internal/table"
)

// bundled makes up two tables. Neither describes anything real. The answer in the first is a noisy
// weighted sum of numbers, which suits attributions, and in the second a few rules over mixed columns.
func bundled() ([]*table.Sheet, error) {
	const rows = 400
	rng := rand.New(rand.NewPCG(1, 1))
	among := func(levels ...string) string { return levels[rng.IntN(len(levels))] }
	answer := map[bool]string{true: "yes", false: "no"}
	var pumps, parcels [][]string
	for range rows {
		hours, heat, shake, load, oil := rng.IntN(9000), 40+rng.IntN(55), rng.IntN(30), 20+rng.IntN(80), rng.IntN(400)
		wear := float64(hours)/3000 + float64(heat-40)/14 + float64(shake)/12 + float64(load)/90 + float64(oil)/500 + rng.NormFloat64()/2
		pumps = append(pumps, []string{strconv.Itoa(hours), strconv.Itoa(heat), strconv.Itoa(shake), strconv.Itoa(load), strconv.Itoa(oil), strconv.Itoa(rng.IntN(60)), answer[wear > 6]})

		km, kg, stops := 5+rng.IntN(900), 1+rng.IntN(30), rng.IntN(6)
		service, weather, day := among("economy", "standard", "express"), among("dry", "dry", "rain", "snow"), among("mon", "tue", "wed", "thu", "fri")
		late := weather == "snow" && km > 200 || service == "economy" && stops > 2 || day == "fri" && kg > 18
		parcels = append(parcels, []string{strconv.Itoa(km), strconv.Itoa(kg), strconv.Itoa(stops), service, weather, day,
			among("north", "south", "east"), among("home", "office", "locker"), among("yes", "no"), answer[late != (rng.IntN(20) == 0)]})
	}
	first, err := table.FromRows("pumps", []string{"hours", "temperature", "vibration", "load", "days_since_oil", "starts", "fails"}, pumps).All()
	if err != nil {
		return nil, err
	}
	second, err := table.FromRows("parcels", []string{"km", "kg", "stops", "service", "weather", "day", "depot", "address", "insured", "late"}, parcels).All()
	return []*table.Sheet{first, second}, err
}
