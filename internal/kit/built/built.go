// Package built says how the running program was built.
package built

import "runtime/debug"

// With returns the value that a build flag, such as "-tags", was given.
func With(flag string) string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == flag {
				return setting.Value
			}
		}
	}
	return ""
}
