package verdict

import (
	"cmp"
	"encoding/json"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"rocm-matrix/matrix"
)

// masked stands in for a secret.
const masked = "***"

// digestMark follows the name in docker://NAME@sha256:…, which only looks like a user's.
const digestMark = "@sha256:"

var (
	// secretName goes by whole words, which spares TOKENIZERS_PARALLELISM and MAX_TOKENS.
	secretName = regexp.MustCompile(`(?i)(token|secrets?|passw(or)?d|passphrase|credentials?|(api|access|secret|private)key)([^a-z]|$)` +
		`|(^|[^a-z])(key|pass|pat|creds|auth|authorization|cookie|webhook|dsn)([^a-z]|$)|[^a-z]pwd$`)
	// switchValue is a setting's value, whatever its name: masking every "1" in a log would destroy it.
	switchValue = regexp.MustCompile(`(?i)^(|0|1|true|false|yes|no|on|off|none)$`)
	// inURL matches the credentials before a URL's host, or in its query.
	inURL = regexp.MustCompile(`(?i)(://)([^/\s"']+)(@(?:sha256:)?)|([?&](?:\w*token|\w*key|password|secret|sig|[\w-]*signature)=)([^&\s"']+)`)
	// loosePassword matches one that a URL should have escaped, and portAndPath what only looks like one.
	loosePassword = regexp.MustCompile(`://[^/\s:@]+:([^\s@]+)(@(?:sha256:)?)`)
	portAndPath   = regexp.MustCompile(`^\d+[/?"']`)
	// unquote roughly does what a shell does to a word.
	unquote = strings.NewReplacer(`'`, "", `"`, "", `\`, "")
	// assignment matches NAME=value in free text.
	assignment = regexp.MustCompile(`\b([A-Z][A-Z0-9_]+)=("[^"]*"|'[^']*'|[^\s"']+)`)
)

func isSecret(name, value string) bool {
	return secretName.MatchString(name) && !switchValue.MatchString(value)
}

// MaskEnv returns a copy of env without its secrets: the values of variables
// with names such as HF_TOKEN, and the credentials in URLs.
func MaskEnv(env map[string]string) map[string]string {
	if len(env) == 0 {
		return nil
	}
	elsewhere := Masker(env)
	safe := make(map[string]string, len(env))
	for name, value := range env {
		if safe[name] = masked; !isSecret(name, value) {
			safe[name] = elsewhere.Replace(maskURLs(value))
		}
	}
	return safe
}

// Masker returns a replacer that takes the secrets of env out of any text. It
// leaves those under four characters, which would match everywhere.
func Masker(env map[string]string) *strings.Replacer { return masker(env) }

// CellMasker is Masker for a cell's variables, and for the URLs in its checks' commands.
func CellMasker(cell matrix.Cell) *strings.Replacer { return masker(cell.Env, commandsOf(cell)) }

// commandsOf returns a cell's commands as an environment with no telling name.
func commandsOf(cell matrix.Cell) map[string]string {
	var words []string
	for _, check := range cell.Probe.Checks {
		words = append(words, check.Command...)
	}
	line := strings.Join(words, " ")
	return map[string]string{"": line + " " + unquote.Replace(line)}
}

func masker(envs ...map[string]string) *strings.Replacer {
	const shortest = 4
	var secrets []string
	for _, env := range envs {
		for name, value := range env {
			for _, secret := range secretsOf(name, value) {
				secrets = append(secrets, spellings(secret)...)
			}
		}
	}
	// Longest first, so that a secret that starts with another goes whole.
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	var pairs []string
	for _, secret := range slices.Compact(secrets) {
		if len(secret) >= shortest {
			pairs = append(pairs, secret, masked)
		}
	}
	return strings.NewReplacer(pairs...)
}

// discreet judges what was observed, and again its masked form if that differs. A secret can be a common word, so
// the first has the cause; evidence is clipped and half a secret is not recognised, so the second has that.
func discreet[T any](verdictOn func(T) matrix.Verdict, raw, safe T) matrix.Verdict {
	verdict := verdictOn(raw)
	if !reflect.DeepEqual(raw, safe) {
		verdict.Evidence = verdictOn(safe).Evidence
	}
	return verdict
}

func secretsOf(name, value string) []string {
	var secrets []string
	if isSecret(name, value) {
		// Logs are masked a line at a time.
		secrets = slices.AppendSeq([]string{value}, lines(value))
	}
	for _, match := range inURL.FindAllStringSubmatch(value, -1) {
		if _, password, _ := strings.Cut(match[2], ":"); match[3] != digestMark {
			secrets = append(secrets, match[2], password, match[5])
		}
	}
	for _, match := range loosePassword.FindAllStringSubmatch(value, -1) {
		if match[2] != digestMark && !portAndPath.MatchString(match[1]) {
			secrets = append(secrets, match[1])
		}
	}
	return secrets
}

// spellings returns a secret as it appears bare, in a URL, in JSON and in a shell's single quotes.
func spellings(secret string) []string {
	quoted, _ := json.Marshal(secret) // a string always encodes
	unescaped, _ := url.PathUnescape(secret)
	return []string{
		secret, url.QueryEscape(secret), unescaped, string(quoted[1 : len(quoted)-1]),
		strings.ReplaceAll(secret, "'", `'\''`), strings.ReplaceAll(secret, "'", `'"'"'`),
	}
}

func maskURLs(text string) string {
	return inURL.ReplaceAllStringFunc(text, func(found string) string {
		match := inURL.FindStringSubmatch(found)
		if match[3] == digestMark {
			return found
		}
		return match[1] + match[4] + masked + match[3]
	})
}

// maskText hides the secrets that show as such in a line whose environment is unknown.
func maskText(line string) string {
	return assignment.ReplaceAllStringFunc(maskURLs(line), func(pair string) string {
		if name, value, _ := strings.Cut(pair, "="); isSecret(name, value) {
			return name + "=" + masked
		}
		return pair
	})
}
