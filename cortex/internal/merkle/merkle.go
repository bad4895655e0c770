// Package merkle computes the Merkle Tree Hash of RFC 6962, section 2.1.
package merkle

import (
	"crypto/sha256"
	"math/bits"
	"slices"
)

// Root is the hash of the tree over these leaves.
func Root(leaves [][]byte) [sha256.Size]byte {
	switch len(leaves) {
	case 0:
		return sha256.Sum256(nil)
	case 1:
		return sha256.Sum256(slices.Concat([]byte{0}, leaves[0]))
	}
	split := 1 << (bits.Len(uint(len(leaves)-1)) - 1)
	left := Root(leaves[:split])
	right := Root(leaves[split:])
	return sha256.Sum256(slices.Concat([]byte{1}, left[:], right[:]))
}
