int threads() { return 64; }
