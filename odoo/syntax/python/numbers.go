package python

import (
	"bytes"
	"strings"
)

// skipNumber returns the offset after the number at i. A malformed number reaches over the letters that follow it.
func skipNumber(src []byte, i int) (end int, wellFormed bool) {
	end = skipSoundNumber(src, i)
	if end == len(src) || !IsNameByte(src[end]) {
		return end, true
	}
	// Python still accepts "1if a else b".
	for _, keyword := range [...]string{"and", "else", "for", "if", "in", "is", "not", "or"} {
		if bytes.HasPrefix(src[end:], []byte(keyword)) {
			return end, true
		}
	}
	return skipName(src, end), false
}

var digitsOfBase = [256]string{'x': "0123456789abcdefABCDEF", 'o': "01234567", 'b': "01"}

const decimalDigits = "0123456789"

// skipSoundNumber passes as much as is a number.
func skipSoundNumber(src []byte, i int) int {
	if digits := digitsOfBase[byteAt(src, i+1)|32]; src[i] == '0' && digits != "" {
		first := i + len("0x")
		if byteAt(src, first) == '_' {
			first++
		}
		if end := skipDigits(src, first, digits); end > first {
			return end
		}
	}
	i = skipDigits(src, i, decimalDigits)
	if byteAt(src, i) == '.' {
		i = skipDigits(src, i+1, decimalDigits)
	}
	if byteAt(src, i)|32 == 'e' {
		first := i + 1
		if sign := byteAt(src, first); sign == '+' || sign == '-' {
			first++
		}
		if end := skipDigits(src, first, decimalDigits); end > first {
			i = end
		}
	}
	if byteAt(src, i)|32 == 'j' {
		i++
	}
	return i
}

// skipDigits passes digits, which may have single underscores between them.
func skipDigits(src []byte, i int, digits string) int {
	isOne := func(at int) bool { return at < len(src) && strings.IndexByte(digits, src[at]) >= 0 }
	for isOne(i) {
		if i++; byteAt(src, i) == '_' && isOne(i+1) {
			i++
		}
	}
	return i
}

// byteAt returns 0 past the end.
func byteAt(src []byte, i int) byte {
	if i < len(src) {
		return src[i]
	}
	return 0
}
