package plain

import "testing"

func TestExploreUntagged(t *testing.T) { t.Fatal("a package with no tagged test should not run") }
