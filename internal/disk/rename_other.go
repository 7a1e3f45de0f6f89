//go:build !windows

package disk

import "os"

func rename(root *os.Root, from, to string) error { return root.Rename(from, to) }
