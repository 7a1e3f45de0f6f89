package diff

// stride is how many bytes are compared at once. The runtime does that far faster than a loop could.
const stride = 1024

// Ends returns how many bytes two texts share at their start, and then how many of the rest at their end. Either may cut a
// character in two.
func Ends(a, b string) (head, tail int) {
	shorter := min(len(a), len(b))
	for head+stride <= shorter && a[head:head+stride] == b[head:head+stride] {
		head += stride
	}
	for head < shorter && a[head] == b[head] {
		head++
	}
	for head+tail+stride <= shorter && a[len(a)-tail-stride:len(a)-tail] == b[len(b)-tail-stride:len(b)-tail] {
		tail += stride
	}
	for head+tail < shorter && a[len(a)-tail-1] == b[len(b)-tail-1] {
		tail++
	}
	return head, tail
}
