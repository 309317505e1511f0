package config

import (
	"fmt"
	"strings"

	"afterword/internal/message"
)

// maxLinkLength leaves room for an edit's anchor within the longest link that a chat message keeps.
const maxLinkLength = 180

// checkLink checks an address that people are sent to. Nothing is fetched from it, so a row
// needs no permission to name it. It is stored and posted, so it may hold no password.
func checkLink(key, address string) error {
	if address != "" && (!message.Linkable(address) || strings.Contains(address, "#") || len(address) > maxLinkLength) {
		return fmt.Errorf("%s: want an http or https URL of at most %d characters, with no password or #anchor; "+
			"percent-encode all but ASCII letters, digits and . ~ : / + = ? _ -", key, maxLinkLength)
	}
	return nil
}
