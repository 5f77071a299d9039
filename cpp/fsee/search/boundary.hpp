// The Markov boundary of an outcome in a table.
#pragma once

#include <map>

#include "fsee/search/parents.hpp"

namespace fsee {

enum class Method : std::uint8_t { kAuto, kSweep, kTsetlin };

struct BoundarySettings {
  Method method = Method::kAuto;
  double alpha = 0.01;
  int max_order = 0;  // 0 leaves it to the work budget
  int threads = 1;
  std::uint64_t seed = 0;
  Watch* watch = nullptr;
};

enum class Role : std::uint8_t {
  kDirect,     // it adds to the features in `given`, which are all kept
  kNeighbour,  // a parent or child in most networks that fit
  kSpouse,     // it shares `child` with the outcome in most networks that fit
  kInContext,  // verified where the rest of a clause, over `given`, holds
};

struct Member {
  int feature;
  Role role;
  Subset given;
  Significance test;
  double probability = 1;  // among the networks, for neighbours and spouses
  int child = -1;
};

struct Boundary {
  std::vector<Member> members;
  ParentSet search;                   // how far the sweeps went
  std::map<int, Subset> substitutes;  // later columns that only relabel an earlier one
  Subset outcome_copies;              // left out, unless nothing else matters
  bool used_clauses = false;
};

Boundary find_boundary(const Table& table, Outcome outcome, const Subset& candidates,
                       const BoundarySettings& settings);

}  // namespace fsee
