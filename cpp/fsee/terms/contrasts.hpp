// Rotates related rows into contrasts that are nearly independent, by the Haar transform.
//
// Within each chain, neighbours give a difference and a sum. The sums pair up in turn, until one
// sum is left for the chain. Contrasts of one span form a band, and so do the last sums of chains
// of about one size. Each band has its own variance, which is all that is left of the relation.
#pragma once

#include "fsee/bits/kernels.hpp"
#include "fsee/data/relation.hpp"

namespace fsee {

// A float for each row, padded with zeros.
struct Floats {
  explicit Floats(size_t rows) : strips(ceil_div(rows, kStripRows)) {}

  float& operator[](size_t row) { return strips[row / kStripRows].value[row % kStripRows]; }
  float operator[](size_t row) const { return strips[row / kStripRows].value[row % kStripRows]; }

  std::vector<Strip> strips;
};

// The variance of errors in each band, and how well it is known.
struct Spectrum {
  // The variance of the errors' sum, weighted by a column with `energies` by band, and its degrees
  // of freedom by Satterthwaite's rule.
  std::pair<double, double> of_sum(std::span<const double> energies) const;

  std::vector<double> variances, freedoms;
  std::vector<size_t> sources;  // for each band, the one from which its variance was estimated
};

// What of a column the contrasts see.
enum class View : std::uint8_t {
  kLevels,
  kChanges,  // from each row to the next in its chain
  kSwings,   // the levels, without the spans that are too wide to have many contrasts
};

class Contrasts {
 public:
  // The contrasts among the ascending `rows` of the table, which are numbered from 0.
  Contrasts(const Kinship& kinship, std::span<const Row> rows, View view);

  bool of_changes() const { return view_ == View::kChanges; }
  // The bands below this number are spans within chains, finest first.
  size_t spans() const { return spans_; }
  // The number of contrasts in each band.
  const std::vector<double>& sizes() const { return sizes_; }

  // Replaces each row by its value plus `sign` times that of the row before it in its chain.
  void add_previous(Floats& column, float sign) const;
  // Applies the rotation. Each contrast takes the place of a row of its chain.
  void rotate(Floats& column) const;
  // A rotated column's sum, and its sum of squares, in each band.
  std::vector<double> sums(const Floats& column) const;
  std::vector<double> energies(const Floats& column) const;
  // The largest of three sandwich estimates of the variance of column . errors: by contrast, by
  // short stretch and by chain.
  double sandwich(const Floats& column, const Floats& errors) const;
  // From the errors' `energies`, after a fit that spent `leverages` of each band's contrasts.
  // Unless they may `wander`, they vary no more at the widest spans than is seen.
  Spectrum spectrum(std::span<const double> energies, std::span<const double> leverages,
                    bool wander) const;

 private:
  struct Rotation {
    Row sum, difference;
    float cosine, sine;
  };

  std::span<const Row> rows_of(size_t chain) const {
    return chains_.chain(chain).subspan(of_changes() ? 1 : 0);
  }

  Chains chains_;
  View view_;
  size_t spans_ = 0;
  std::vector<Rotation> rotations_;
  std::vector<std::uint8_t> bands_;  // by row
  std::vector<double> sizes_;
  std::vector<Row> unseen_;  // the rows whose contrasts the view leaves out
};

}  // namespace fsee
