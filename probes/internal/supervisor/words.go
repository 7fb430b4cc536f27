package supervisor

import "bytes"

// Long output is cut between words, because the runner masks a secret only if it is whole.
const (
	wordBreaks  = " \t\r\n\"',;&"
	longestWord = 4 << 10
)

// lastWord returns where the word that ends text begins, or the end if that word is too long to keep whole.
func lastWord(text []byte) int {
	from := max(len(text)-longestWord, 0)
	if i := bytes.LastIndexAny(text[from:], wordBreaks); i >= 0 {
		return from + i + 1
	}
	return len(text)
}

// afterFirstWord returns where the word that begins text is over, or 0 if that word is too long to leave out.
func afterFirstWord(text []byte) int {
	return bytes.IndexAny(text[:min(len(text), longestWord)], wordBreaks) + 1
}
