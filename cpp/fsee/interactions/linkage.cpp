#include "fsee/interactions/linkage.hpp"

#include "fsee/base/parallel.hpp"
#include "fsee/interactions/constants.hpp"

namespace fsee {

size_t standardise_snps(const Study& study, const Subset& snps, bool thins, std::span<float> out) {
  const Table& table = study.table;
  const size_t rows = table.rows();
  require(out.size() >= snps.size() * rows, "there is no room for the SNPs");
  const size_t compared = rows / kLanes * kLanes;
  size_t written = 0;
  for (const int snp : snps) {
    checkpoint();
    require(table.narrow(snp), "a SNP has too many values");
    const auto counts = table.frequencies(snp);
    Average mean;
    Average square;
    for (int code = 0; code < table.arity(snp); ++code) {
      if (code != study.missing[snp])
        mean.add(code, counts[code]), square.add(code * code, counts[code]);
    }
    const double variance = (square.sum - mean.sum * mean.mean()) / static_cast<double>(rows);
    if (!(variance > interactions::kRareVariance)) continue;
    std::array<float, Table::kMaxNarrowArity> scaled{};
    for (int code = 0; code < table.arity(snp); ++code) {
      if (code != study.missing[snp])
        scaled[code] = static_cast<float>((code - mean.mean()) / std::sqrt(variance));
    }
    const auto row = out.subspan(written * rows, rows);
    std::ranges::transform(table.column(snp), row.begin(), [&](Code code) { return scaled[code]; });
    bool is_linked = false;
    for (size_t back = 1;
         thins && !is_linked && back <= std::min(written, interactions::kThinningWindow); ++back) {
      const double r = kernels().row_product(row.first(compared), &out[(written - back) * rows]) /
                       static_cast<double>(rows);
      is_linked = r * r > interactions::kThinned;
    }
    written += is_linked ? 0 : 1;
  }
  return written;
}

}  // namespace fsee
