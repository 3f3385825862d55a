// Independent latent daily walks, read by houses whose effects sum to zero over a core set. Two
// sides have one walk, and many parties have one for each axis along which they move. The walks
// share each house's noise and each period's volatility. They are summed out, so only the scales,
// the house effects and any trend are sampled.
functions {
  #include functions/scale.stan
  #include functions/walk.stan
}
data {
  // A reading is one poll's figure for one walk. Readings run walk by walk, each in time order.
  // They are in points for a share near 50%. docs/methods.md has the equations.
  int<lower=1> n_readings;
  int<lower=1> n_walks;
  int<lower=1> n_houses;
  int<lower=1> n_periods;
  int<lower=1> n_knots;
  int<lower=0> n_trends;

  vector[n_readings] y;
  array[n_readings] int<lower=1, upper=n_walks> walk;
  array[n_readings] int<lower=1, upper=n_houses> house;
  vector<lower=0>[n_readings] respondent;  // the variance of one respondent
  vector<lower=0>[n_readings] sample_size;
  vector<lower=0>[n_readings] extra_variance;  // of an outlier, or of a reading that is left out

  // What has happened since the walk's last reading
  vector<lower=0>[n_readings] elapsed;  // days
  array[n_readings] int<lower=1, upper=n_periods> period;
  vector<lower=0>[n_readings] breaks;  // how many
  vector<lower=0>[n_readings] shock;  // known variance, such as the prior's at a restart
  vector<lower=0, upper=1>[n_readings] restart;

  // A house's effect runs straight between its knots. Each walk has its own value at each knot,
  // and these index the `coefficients`.
  array[n_readings] int<lower=1, upper=n_walks * (n_knots + n_trends)> before;
  array[n_readings] int<lower=1, upper=n_walks * (n_knots + n_trends)> after;
  vector<lower=0, upper=1>[n_readings] along;
  // The part of the effect's variance that a straight run misses
  vector<lower=0>[n_readings] interpolation_variance;

  // A rating's baseline and effects of time in office. Only a lone walk has any.
  matrix[n_readings, n_trends] trend_columns;

  // Knots are sampled in a basis. `basis * basis'` is their prior covariance, under which house
  // effects sum to zero. The other two are roughly what the polls say of each column's amount.
  array[n_walks] matrix[n_knots, n_knots] basis;
  array[n_walks] vector<lower=0>[n_knots] basis_precision;
  array[n_walks] vector[n_knots] basis_information;

  // Log-normal priors, each a median and a spread. A spread of zero fixes the scale.
  vector<lower=0>[2] step_prior;
  vector<lower=0>[2] noise_prior;
  vector<lower=0>[2] house_sd_prior;
  vector<lower=0>[2] jump_prior;
  vector<lower=0>[2] concentration_prior;  // always fixed
  real<lower=0> firm_noise_spread;
  real<lower=0> volatility_spread;
  // The weights under which the multiples, of noise by house and of step by period, average 1
  vector<lower=0>[n_houses] firm_noise_weights;
  vector<lower=0>[n_periods] volatility_weights;
}
transformed data {
  // The variance of a beta-binomial poll
  vector[n_readings] sampling = respondent .* (sample_size + concentration_prior[1])
                                ./ (sample_size * (1 + concentration_prior[1]));
}
parameters {
  // A fixed scale has no parameter.
  vector[step_prior[2] > 0 ? n_walks : 0] step_z;
  vector[noise_prior[2] > 0 ? n_walks : 0] noise_z;
  vector[house_sd_prior[2] > 0 ? n_walks : 0] house_sd_z;
  vector[jump_prior[2] > 0 ? n_walks : 0] jump_z;
  vector[firm_noise_spread > 0 ? n_houses : 0] firm_noise_z;
  vector[volatility_spread > 0 ? n_periods : 0] volatility_z;
  vector[n_trends] trend;
  array[n_walks] vector[n_knots] basis_z;
}
transformed parameters {
  vector[n_walks] step = scales(step_prior[1], step_prior[2], step_z, n_walks);
  vector[n_walks] noise = scales(noise_prior[1], noise_prior[2], noise_z, n_walks);
  vector[n_walks] house_sd = scales(house_sd_prior[1], house_sd_prior[2], house_sd_z, n_walks);
  vector[n_walks] jump = scales(jump_prior[1], jump_prior[2], jump_z, n_walks);
  vector[n_houses] firm_noise = multiples(firm_noise_spread, firm_noise_z, firm_noise_weights);
  vector[n_periods] volatility = multiples(volatility_spread, volatility_z, volatility_weights);

  // The amounts of the basis are normal(0, house_sd). Measuring each from its rough posterior
  // changes no result, and leaves the sampler a round target with no funnel.
  vector[n_walks * (n_knots + n_trends)] coefficients;  // each walk's knots, then its trend
  real house_lp = 0;
  for (k in 1:n_walks) {
    vector[n_knots] width = inv_sqrt(basis_precision[k] + inv_square(house_sd[k]));
    vector[n_knots] amount = width .* (basis_z[k] + width .* basis_information[k]);
    house_lp += normal_lpdf(amount | 0, house_sd[k]) + sum(log(width));
    coefficients[((k - 1) * (n_knots + n_trends) + 1):(k * (n_knots + n_trends))]
      = append_row(basis[k] * amount, trend);
  }
}
model {
  step_z ~ std_normal();
  noise_z ~ std_normal();
  house_sd_z ~ std_normal();
  jump_z ~ std_normal();
  firm_noise_z ~ centred(firm_noise_spread, firm_noise_weights);
  volatility_z ~ centred(volatility_spread, volatility_weights);
  trend ~ std_normal();
  target += house_lp;
  target += walk_lpdf(
    y - (1 - along) .* coefficients[before] - along .* coefficients[after] - trend_columns * trend |
    square(noise)[walk] .* square(firm_noise)[house] .* sampling
      + square(house_sd)[walk] .* interpolation_variance + extra_variance,
    square(step)[walk] .* square(volatility)[period] .* elapsed + square(jump)[walk] .* breaks + shock,
    restart
  );
}
