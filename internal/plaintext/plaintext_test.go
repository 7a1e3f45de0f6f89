package plaintext

import "testing"

func TestOnlyGitKeepsALoneCR(t *testing.T) {
	const text = "a\r\nb\rc\n"
	if got := WithLF(text); got != "a\nb\nc\n" {
		t.Errorf("WithLF = %q", got)
	}
	if got := CRLFToLF(text); got != "a\nb\rc\n" {
		t.Errorf("CRLFToLF = %q", got)
	}
}

func TestShortenCountsCharacters(t *testing.T) {
	if got := Shorten("日本語", 3) + " " + Shorten("日本語", 2); got != "日本語 日本…" {
		t.Errorf("got %q", got)
	}
}
