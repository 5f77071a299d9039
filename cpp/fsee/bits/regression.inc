// The kernels of least squares and logistic regression. Each lane sums separate rows, and lanes are
// added in a fixed order, so every build rounds alike.

FSEE_INLINE const Floats* floats(const Strip& strip) {
  return reinterpret_cast<const Floats*>(strip.value.data());
}
FSEE_INLINE Floats* floats(Strip& strip) { return reinterpret_cast<Floats*>(strip.value.data()); }

// Sums adjacent pairs of lanes of a and b, within each 128-bit half, as x86's `hadd` does.
FSEE_INLINE Floats pair_sums(Floats a, Floats b) {
  return __builtin_shufflevector(a, b, 0, 2, 8, 10, 4, 6, 12, 14) +
         __builtin_shufflevector(a, b, 1, 3, 9, 11, 5, 7, 13, 15);
}

// Lane i gets the sum of v[i]'s lanes.
FSEE_INLINE Floats totals(const Floats (&v)[kLanes]) {
  const Floats low = pair_sums(pair_sums(v[0], v[1]), pair_sums(v[2], v[3]));
  const Floats high = pair_sums(pair_sums(v[4], v[5]), pair_sums(v[6], v[7]));
  return __builtin_shufflevector(low, high, 0, 1, 2, 3, 8, 9, 10, 11) +
         __builtin_shufflevector(low, high, 4, 5, 6, 7, 12, 13, 14, 15);
}

FSEE_INLINE Floats absolute(Floats v) { return Floats(Words(v) & 0x7fffffff); }
FSEE_INLINE Floats either(Integers first, Floats a, Floats b) {
  return Floats((first & Integers(a)) | (~first & Integers(b)));
}

template <size_t kHigh, size_t kWide>
FSEE_INLINE void product_tile(const Strip* const* a, const Strip* const* b, size_t length,
                              double* out, size_t stride) {
  Floats sums[kLanes] = {};
  for (size_t v = 0; v < length; ++v) {
    Floats right[kWide];
    for (size_t j = 0; j < kWide; ++j) right[j] = floats(*b[j])[v];
    for (size_t i = 0; i < kHigh; ++i) {
      const Floats left = in_register(floats(*a[i])[v]);
      for (size_t j = 0; j < kWide; ++j) sums[i * kWide + j] += left * right[j];
    }
  }
  const Floats all = totals(sums);
  for (size_t i = 0; i < kHigh; ++i) {
    for (size_t j = 0; j < kWide; ++j) out[i * stride + j] += all[i * kWide + j];
  }
}

// Inner products, up to eight at a time: enough to keep the adders busy, within 16 registers.
template <size_t kHigh>
FSEE_INLINE void product_rows(const Strip* const* a, Strips b, size_t length, double* out,
                              size_t stride) {
  constexpr size_t kWide = kHigh > 2 ? 2 : 4;
  size_t j = 0;
  for (; j + kWide <= b.size(); j += kWide)
    product_tile<kHigh, kWide>(a, &b[j], length, out + j, stride);
  for (; j < b.size(); ++j) product_tile<kHigh, 1>(a, &b[j], length, out + j, stride);
}

FSEE_TARGET void inner_products(Strips a, Strips b, size_t rows, double* out, size_t stride) {
  const size_t length = ceil_div(rows, kLanes);
  size_t i = 0;
  for (; i + 4 <= a.size(); i += 4) product_rows<4>(&a[i], b, length, out + i * stride, stride);
  if (a.size() - i == 3) product_rows<3>(&a[i], b, length, out + i * stride, stride);
  if (a.size() - i == 2) product_rows<2>(&a[i], b, length, out + i * stride, stride);
  if (a.size() - i == 1) product_rows<1>(&a[i], b, length, out + i * stride, stride);
}

FSEE_TARGET void combine(Strips strips, const double* weights, size_t rows, Strip& out) {
  constexpr size_t kRun = 8;
  for (size_t first = 0; first * kLanes < rows; first += kRun) {
    Floats sums[kRun] = {};
    for (size_t i = 0; i < strips.size(); ++i) {
      const auto weight = static_cast<float>(weights[i]);
      for (size_t v = 0; v < kRun; ++v) sums[v] += weight * floats(*strips[i])[first + v];
    }
    for (size_t v = 0; v < kRun; ++v) floats(out)[first + v] = sums[v];
  }
}

FSEE_TARGET void multiply(const Strip& a, const Strip& b, size_t rows, Strip& out) {
  for (size_t v = 0; v * kLanes < rows; ++v) floats(out)[v] = floats(a)[v] * floats(b)[v];
}

FSEE_TARGET void hat(const Strip& at, float scale, float knot, size_t rows, Strip& out) {
  for (size_t v = 0; v * kLanes < rows; ++v) {
    const Floats height = 1 - absolute(scale * floats(at)[v] - knot);
    floats(out)[v] = either(Integers(height) >> 31, Floats{}, height);
  }
}

template <class T, size_t kCount>
FSEE_INLINE size_t subtract_runs(const double* rows, size_t stride, std::span<const double> times,
                                 std::span<double> to, size_t first) {
  constexpr size_t kWidth = sizeof(T) / sizeof(double);  // NOLINT(bugprone-sizeof-expression)
  for (; first + kCount * kWidth <= to.size(); first += kCount * kWidth) {
    T left[kCount];
    std::memcpy(left, &to[first], sizeof left);
    for (size_t k = 0; k < times.size(); ++k) {
      for (size_t v = 0; v < kCount; ++v) {
        T row;
        std::memcpy(&row, rows + k * stride + first + v * kWidth, sizeof row);
        left[v] -= times[k] * row;
      }
    }
    std::memcpy(&to[first], left, sizeof left);
  }
  return first;
}

FSEE_TARGET void subtract_rows(const double* rows, size_t stride, std::span<const double> times,
                               std::span<double> to) {
  size_t done = subtract_runs<Doubles, 4>(rows, stride, times, to, 0);
  done = subtract_runs<Doubles, 1>(rows, stride, times, to, done);
  subtract_runs<double, 1>(rows, stride, times, to, done);
}

// exp(-x) for x from 0 to 80, as 2^-n exp(r) with |r| <= ln(2) / 2. ln(2) is split in two, so that
// n times its first part is exact.
FSEE_INLINE Floats exp_of_minus(Floats x) {
  const Integers n = __builtin_convertvector(x * 1.442695F + 0.5F, Integers);
  const Floats whole = __builtin_convertvector(n, Floats);
  const Floats r = (whole * 0.693359375F - x) - whole * 2.1219444e-4F;
  Floats series = 1.0F / 720 + r * (1.0F / 5040);
  for (const float term : {1.0F / 120, 1.0F / 24, 1.0F / 6, 0.5F, 1.0F, 1.0F})
    series = term + r * series;
  return series * Floats((127 - n) << 23);
}

// ln(1 + x) = 2 atanh(x / (2 + x)), for x from 0 to 1.
FSEE_INLINE Floats log_one_plus(Floats x) {
  const Floats s = x / (2 + x);
  const Floats square = s * s;
  Floats series = 1.0F / 11 + square * (1.0F / 13);
  for (const float term : {1.0F / 9, 1.0F / 7, 1.0F / 5, 1.0F / 3, 1.0F})
    series = term + square * series;
  return 2 * s * series;
}

constexpr float kCertain = 30;  // caps logits, or tiny weights would give slow subnormal floats

FSEE_TARGET void logistic(const Strip& logit, const Strip& y, size_t rows, Strip& residual,
                          Strip& weight, Strip& loss) {
  for (size_t v = 0; v * kLanes < rows; ++v) {
    const Floats sign = 2 * floats(y)[v] - 1;
    const Floats margin = sign * floats(logit)[v];
    const Floats size = absolute(margin);
    const Integers wrong = Integers(margin) >> 31;
    const Floats odds = exp_of_minus(either(size < kCertain, size, Floats{} + kCertain));
    const Floats likelier = 1 / (1 + odds);
    floats(residual)[v] = sign * either(wrong, likelier, odds * likelier);
    floats(weight)[v] = odds * likelier * likelier;
    floats(loss)[v] = log_one_plus(odds) + either(wrong, size, Floats{});
  }
}

FSEE_TARGET void exponential(const Strip& at, const Strip& ceiling, size_t rows, Strip& out) {
  for (size_t v = 0; v * kLanes < rows; ++v) {
    const Floats below = absolute(floats(ceiling)[v] - floats(at)[v]);
    floats(out)[v] = exp_of_minus(either(below < kCertain, below, Floats{} + kCertain));
  }
}

FSEE_TARGET void add_row(std::span<const float> row, double times, double* sums) {
  for (size_t i = 0; i < row.size(); i += kLanes / 2) {
    HalfFloats narrow;
    Doubles sum;
    std::memcpy(&narrow, &row[i], sizeof narrow);
    std::memcpy(&sum, sums + i, sizeof sum);
    sum += times * __builtin_convertvector(narrow, Doubles);
    std::memcpy(sums + i, &sum, sizeof sum);
  }
}

FSEE_TARGET float row_product(std::span<const float> row, const float* weights) {
  Floats sums{};
  for (size_t i = 0; i < row.size(); i += kLanes)
    sums += Floats(load(&row[i])) * Floats(load(weights + i));
  sums += __builtin_shufflevector(sums, sums, 4, 5, 6, 7, 0, 1, 2, 3);
  return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

FSEE_TARGET void keep_highest(const Strip& values, const Strip& errors, float penalty, float label,
                              Strip& highest, Strip& labels) {
  for (size_t v = 0; v < kStripRows / kLanes; ++v) {
    const Floats value = floats(values)[v] - penalty * floats(errors)[v];
    const Integers passes =
        Integers(value > floats(highest)[v]) & ~(Integers(floats(errors)[v]) >> 31);
    floats(highest)[v] = either(passes, value, floats(highest)[v]);
    floats(labels)[v] = either(passes, Floats{} + label, floats(labels)[v]);
  }
}
