// Package mro orders the bases of a class as Python does.
package mro

import "slices"

// Merge is Python's C3. It takes the order of each base, which starts with that base, and needs at least one. Where
// Python would refuse the bases, it is not ok, and the first one goes on.
func Merge[T comparable](bases [][]T) (order []T, ok bool) {
	ok = true
	lists := append(slices.Clone(bases), nil)
	for _, base := range bases {
		lists[len(bases)] = append(lists[len(bases)], base[0])
	}
	behind := map[T]int{}  // in how many lists a class comes after the head
	heads := map[T][]int{} // the lists that start with a class
	for i, list := range lists {
		heads[list[0]] = append(heads[list[0]], i)
		for _, class := range list[1:] {
			behind[class]++
		}
	}
	taken := map[T]bool{}
	// No list before firstReady has a head that may be taken, and those before firstLeft are empty.
	for firstReady, firstLeft := 0, 0; firstLeft < len(lists); {
		for firstReady < len(lists) && (len(lists[firstReady]) == 0 || behind[lists[firstReady][0]] > 0) {
			firstReady++
		}
		next := lists[firstLeft][0]
		if firstReady < len(lists) {
			next = lists[firstReady][0]
		} else {
			ok = false
		}
		order, taken[next] = append(order, next), true
		for _, i := range heads[next] {
			for len(lists[i]) > 0 && taken[lists[i][0]] {
				lists[i] = lists[i][1:]
			}
			if len(lists[i]) == 0 {
				continue
			}
			head := lists[i][0]
			heads[head] = append(heads[head], i)
			behind[head]--
			if behind[head] == 0 {
				firstReady = min(firstReady, slices.Min(heads[head]))
			}
		}
		delete(heads, next)
		for firstLeft < len(lists) && len(lists[firstLeft]) == 0 {
			firstLeft++
		}
	}
	return order, ok
}
