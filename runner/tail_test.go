package runner

import (
	"strings"
	"testing"
)

func TestATailStartsAtAWholeLine(t *testing.T) {
	const line = "HF_TOKEN=hf_0123456789\n"
	var kept tail
	for range 3 * tailBytes / len(line) {
		_, _ = kept.Write([]byte(line))
	}
	if got := string(kept.bytes()); len(got) < tailBytes/2 || len(got) > 2*tailBytes || strings.ReplaceAll(got, line, "") != "" {
		t.Errorf("%d bytes: %.40q", len(got), got)
	}
}
