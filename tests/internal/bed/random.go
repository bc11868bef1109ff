package bed

import (
	"hash/fnv"
	"math/rand/v2"
	"testing"
)

// Random gives the same numbers for a seed and a topic, whatever else has been drawn.
func Random(t testing.TB, topic string) *rand.Rand {
	hash := fnv.New64a()
	hash.Write([]byte(topic))
	return rand.New(rand.NewPCG(Seed(t), hash.Sum64()))
}
