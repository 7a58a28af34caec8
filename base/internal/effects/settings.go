package effects

import (
	"fmt"
	"strings"

	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
)

func settingEffects() []effect {
	return []effect{
		{
			Signature: bytecode.Signature{
				Name: "config.get", Group: "config", Powers: bytecode.Pinnable, Max: 1,
				Subject: bytecode.Resolved, Runs: true, Children: bytecode.Listed, Clears: true,
			},
			help: "A setting that the host supplied, or else the default.", onValues: setting,
		},
	}
}

// maxKey bounds the bytes of a setting's key.
const maxKey = 4096

func setting(c call, args []value.Value) (value.Value, error) {
	if c.Settings == nil {
		return value.Nil, notGranted("any settings")
	}
	key, err := text.Required(&c.Meter, args[0], "the key")
	if err != nil {
		return value.Nil, err
	} else if len(key) > maxKey {
		return value.Nil, fmt.Errorf("the key is longer than %d bytes", maxKey)
	}
	stored := key
	_, found := c.Settings[key]
	if !found {
		if err := c.Spend(len(c.Settings) * (16 + len(key))); err != nil {
			return value.Nil, err
		}
		for other := range c.Settings {
			if strings.EqualFold(other, key) && (!found || other < stored) {
				stored, found = other, true
			}
		}
	}
	switch err := c.permit(key, stored, strings.ToLower(key)); {
	case err != nil:
		return value.Nil, err
	case found:
		return value.String(c.Settings[stored]), nil
	case len(args) == 1 || args[1].OrNil().IsNil():
		return value.Nil, nil
	}
	return text.Result(text.Of(&c.Meter, args[1]))
}
