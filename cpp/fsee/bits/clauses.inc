// The bodies of the Tsetlin machine's kernels; see kernels.inc.

FSEE_TARGET void conjoin(const Block* bits, const std::uint32_t* literals,
                         std::span<const std::uint32_t> ends, Block* out) {
  size_t at = 0;
  for (const size_t end : ends) {
    Words holds = ~Words{};
    for (; at < end; ++at) holds &= load(bits + literals[at]);
    store(out++, holds);
  }
}
