// The Bayesian 3PL with the priors that `tailor calibrate --method gibbs` has by default.
data {
  int<lower=1> people;
  int<lower=1> items;
  array[items, people] int<lower=0, upper=1> answers;
}
parameters {
  vector[people] theta;
  vector<lower=0>[items] a;
  vector[items] b;
  vector<lower=0, upper=1>[items] c;
}
model {
  theta ~ std_normal();
  a ~ lognormal(0, 0.5);
  b ~ normal(0, 2);
  c ~ beta(5, 17);
  for (j in 1:items) {
    answers[j] ~ bernoulli(c[j] + (1 - c[j]) * inv_logit(a[j] * (theta - b[j])));
  }
}
