package base

import (
	"fmt"
	"log/slog"
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"

	"github.com/xlc-vm/xlc/base/internal/effects"
	"github.com/xlc-vm/xlc/vm"
)

// AllowRead grants the group "@read" within a folder, which scripts see as /. No path or symbolic link leads out of it.
func AllowRead(folder string) Option {
	return allowFolder("@read", folder, func(r *effects.Config) **os.Root { return &r.Read })
}

// AllowWrite grants the group "@write" within a folder, which scripts see as /. It does not grant reading.
func AllowWrite(folder string) Option {
	return allowFolder("@write", folder, func(r *effects.Config) **os.Root { return &r.Write })
}

func allowFolder(group, folder string, field func(*effects.Config) **os.Root) Option {
	return func(s *settings) error {
		root, err := os.OpenRoot(folder)
		if err != nil {
			return fmt.Errorf("cannot grant %s: %w", group, err)
		}
		*field(&s.reach) = root
		s.empower(group)
		return nil
	}
}

// AllowNet grants the group "@net" for the hosts listed, each as HOST or HOST:PORT. Redirects are checked too, proxies
// are not used, and a public name may not resolve to a private address.
func AllowNet(hosts ...string) Option {
	return set(func(s *settings) {
		if !slices.Contains(s.powers, "@net") {
			s.reach.Net = nil
		}
		s.reach.Net = append(s.reach.Net, hosts...)
		s.empower("@net")
	})
}

// Config grants the group "@config", and adds a setting for config.get to find. Scripts see no other settings.
func Config(key, value string) Option {
	return set(func(s *settings) {
		if !slices.Contains(s.powers, "@config") {
			inherited := s.reach.Settings
			s.reach.Settings = map[string]string{}
			maps.Copy(s.reach.Settings, inherited)
		}
		s.reach.Settings[key] = value
		s.empower("@config")
	})
}

// Logger is where the log.* slots write, once they are allowed.
func Logger(logger *slog.Logger) Option {
	return set(func(s *settings) { s.reach.Logger, s.reached = logger, true })
}

func (s *settings) empower(group string) {
	if s.reached = true; !slices.Contains(s.powers, group) {
		s.powers = append(s.powers, group)
	}
}

// checkReach makes sure that a child has asked for no effect that its parent lacks, and for none further than it goes.
func (b *Base) checkReach(parent *Base) error {
	for _, group := range b.powers {
		granted := func(slot *vm.Slot) bool { return slot.Group == group[1:] && parent.grants(slot) }
		if !slices.ContainsFunc(parent.slots[Hyperlambda].All(), granted) {
			return fmt.Errorf("cannot grant %s: the parent base does not", group)
		}
	}
	for _, folders := range [...][2]*os.Root{{b.reach.Read, parent.reach.Read}, {b.reach.Write, parent.reach.Write}} {
		if inner, outer := folders[0], folders[1]; outer != nil && inner != outer && !contains(outer.Name(), inner.Name()) {
			return fmt.Errorf("cannot grant %s: it is outside the parent base's folder", inner.Name())
		}
	}
	for _, host := range b.reach.Net {
		name, _, _ := net.SplitHostPort(host)
		if listed := parent.reach.Net; len(listed) > 0 && !slices.Contains(listed, host) && !slices.Contains(listed, name) {
			return fmt.Errorf("cannot grant %s: the parent base does not list it", host)
		}
	}
	return nil
}

func contains(outer, inner string) bool {
	folders := [...]string{outer, inner}
	for i, folder := range folders {
		absolute, err := filepath.Abs(folder)
		if err == nil {
			folders[i], err = filepath.EvalSymlinks(absolute)
		}
		if err != nil {
			return false
		}
	}
	relative, err := filepath.Rel(folders[0], folders[1])
	return err == nil && filepath.IsLocal(relative)
}
