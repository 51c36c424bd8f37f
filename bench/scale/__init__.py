"""labelapp at the size of PRM800K and at ten times that, beside Label Studio. See docs/benchmarks.md."""
