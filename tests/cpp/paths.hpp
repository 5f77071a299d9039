#pragma once

#include <doctest/doctest.h>

#include <string>

#include "fsee/bits/kernels.hpp"

// Runs `test` once with each build of the kernels that this processor has.
template <class Test>
void on_every_path(Test test) {
  const std::string_view before = fsee::kernels().name;
  for (const fsee::Kernels* build : fsee::supported_kernels()) {
    INFO("path: ", std::string(build->name));
    fsee::use_kernels(build->name);
    test();
  }
  fsee::use_kernels(before);
}

inline std::vector<fsee::Word> words_of(const std::vector<fsee::Block>& blocks) {
  std::vector<fsee::Word> words;
  for (const auto& block : blocks) words.insert(words.end(), block.lane.begin(), block.lane.end());
  return words;
}
