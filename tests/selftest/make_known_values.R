# Simulates the self-test's cohort, and works out what SKT should find on it, with none of SKT's code.
#
# Run `Rscript tests/selftest/make_known_values.R` in the project's root.
# It needs the packages glmnet, kernlab, MASS, nnet and pROC.

simulated <- function(numbers, file) {
  n <- length(numbers)
  rows <- data.frame(
    patient_id = sprintf("SIMULATED-%03d", numbers),
    dose = round(runif(n, 10, 70), 1),
    age = round(runif(n, 35, 85)),
    volume = round(runif(n, 20, 90), 1),
    sex = sample(c("female", "male"), n, replace = TRUE),
    fold = sample(rep(1:3, n / 3))
  )
  # A step in dose and a U in age, which a straight line cannot follow. Volume has no effect.
  signal <- with(rows, 2 * tanh((dose - 40) / 10) + 4 * ((age - 60) / 25)^2 + 0.8 * (sex == "male") - 2)
  rows$true_risk <- round(plogis(signal), 4)
  rows$true_score <- round(20 + 3 * signal, 3)
  rows$toxicity <- rbinom(n, 1, rows$true_risk)
  rows$score <- round(rows$true_score + rnorm(n), 2)
  rows$grade <- cut(signal + rlogis(n), c(-Inf, -1.5, 1, Inf), c("mild", "moderate", "severe"))
  write.csv(rows, file.path("resources/self-test", file), row.names = FALSE, quote = FALSE)
  rows
}

set.seed(2006)
cohort <- simulated(1:300, "simulated-cohort.csv")
new_patients <- simulated(301:390, "simulated-new-patients.csv")

sd_n <- function(x) sqrt(mean((x - mean(x))^2))
model_of <- function(outcome) reformulate(c("dose", "age", "volume", "sex"), outcome)
logistic <- function(formula, rows) glm(formula, binomial, rows, control = list(epsilon = 1e-14))

# The preprocessing that the manual describes: z-scores, and two categories that lie 2 apart.
inputs <- function(rows, train) {
  numbers <- c("dose", "age", "volume")
  cbind(scale(rows[numbers], colMeans(train[numbers]), sapply(train[numbers], sd_n)), 2 * (rows$sex == "male"))
}

held_out <- function(fit_and_predict) {
  unsplit(lapply(1:3, function(k) {
    as.vector(fit_and_predict(cohort[cohort$fold != k, ], cohort[cohort$fold == k, ]))
  }), cohort$fold)
}

# The first three patients' predictions, and the root mean squared error of all.
digest <- function(predicted, outcome, rows = cohort) c(predicted[1:3], sqrt(mean((predicted - rows[[outcome]])^2)))

on_z_scores <- function(fit_and_predict) {
  digest(held_out(function(train, test) {
    y <- train$score
    mean(y) + sd_n(y) * fit_and_predict(inputs(train, train), (y - mean(y)) / sd_n(y), inputs(test, train))
  }), "score")
}

nadaraya_watson <- function(outcome) held_out(function(train, test) {
  own <- t(inputs(train, train))
  apply(inputs(test, train), 1, function(x) weighted.mean(train[[outcome]], exp(-colSums((own - x)^2) / (2 * 0.5^2))))
})

y <- cohort$toxicity
risks <- held_out(function(train, test) predict(logistic(model_of("toxicity"), train), test, type = "response"))
scores <- held_out(function(train, test) predict(lm(model_of("score"), train), test))
grnn_risks <- nadaraya_watson("toxicity")
roc_of <- function(x, events = y) pROC::roc(events, x, levels = 0:1, direction = "<")
paired <- pROC::roc.test(roc_of(grnn_risks), roc_of(risks), method = "delong")
whole <- logistic(model_of("toxicity"), cohort)
first <- predict(whole, new_patients[1, ], se.fit = TRUE)
new_risks <- predict(whole, new_patients, type = "response")
rbf <- list(sigma = 1 / (2 * 2^2))
machine <- kernlab::ksvm(inputs(cohort, cohort), factor(y), kpar = rbf, C = 1, scaled = FALSE, tol = 1e-8)
margins <- as.vector(kernlab::predict(machine, inputs(cohort, cohort), type = "decision"))
margins <- sign(cor(margins, y)) * (margins - mean(margins)) / sd_n(margins)
classes <- nnet::multinom(model_of("grade"), cohort, reltol = 1e-16, maxit = 1000, trace = FALSE)
flowers <- as.matrix(iris[1:4])
between <- MASS::lda(flowers, iris$Species)$svd^2
stepped <- step(lm(model_of("score"), cohort), direction = "backward", k = log(nrow(cohort)), trace = 0)

known <- list(
  LOGISTIC = digest(risks, "toxicity"),
  LOGISTIC_COEFFICIENTS = coef(whole),
  LOGISTIC_ERRORS = sqrt(diag(vcov(whole))),
  MULTINOMIAL = fitted(classes)[1, ],
  ON_COMPONENTS = digest(held_out(function(train, test) {
    pca <- prcomp(train[c("dose", "age", "volume")], scale. = TRUE, rank. = 2)
    fit <- logistic(toxicity ~ ., data.frame(pca$x, toxicity = train$toxicity))
    predict(fit, data.frame(predict(pca, test)), type = "response")
  }), "toxicity"),
  LINEAR = digest(scores, "score"),
  STEPWISE = coef(stepped),
  RIDGE = on_z_scores(function(x, y, new) {
    x <- cbind(1, x)
    cbind(1, new) %*% solve(crossprod(x) + diag(c(0, rep(20, 4))), crossprod(x, y))
  }),
  LASSO = on_z_scores(function(x, y, new) {
    predict(glmnet::glmnet(x, y, lambda = 20 / length(y), standardize = FALSE, thresh = 1e-20), new)
  }),
  LDA = digest(held_out(function(train, test) {
    predict(MASS::lda(model_of("toxicity"), train, method = "mle"), test)$posterior[, 2]
  }), "toxicity"),
  LDA_SHARES = between / sum(between),
  GRNN_RISKS = digest(grnn_risks, "toxicity"),
  GRNN_AMOUNTS = digest(nadaraya_watson("score"), "score"),
  SVM_MARGINS = margins[1:4],
  SVM_AMOUNTS = on_z_scores(function(x, y, new) {
    kernlab::predict(kernlab::ksvm(x, y, kpar = rbf, C = 1, epsilon = 0.1, scaled = FALSE, tol = 1e-8), new)
  }),
  KERNEL_PCA = kernlab::eig(kernlab::kpca(scale(flowers), kpar = rbf, features = 3)) * 150 / 149,
  AUC = pROC::ci.auc(roc_of(risks), method = "delong")[c(2, 1, 3)],
  AUC_DIFFERENCE = c(-diff(paired$estimate), paired$conf.int),
  TRUE_AUC = pROC::auc(roc_of(cohort$true_risk)),
  LOSSES = c(mean((risks - y)^2), -mean(dbinom(y, 1, risks, log = TRUE))),
  CALIBRATION = c(
    coef(logistic(y ~ qlogis(risks), NULL))[2],
    coef(logistic(y ~ offset(qlogis(risks)), NULL)),
    sum(y) / sum(risks)
  ),
  AT_THRESHOLD = unlist(pROC::coords(roc_of(risks), 0.4, ret = c("sensitivity", "specificity", "ppv", "npv"))),
  AMOUNT_ERRORS = with(cohort, c(
    sqrt(mean((scores - score)^2)), mean(abs(scores - score)), 1 - mean((scores - score)^2) / sd_n(score)^2
  )),
  FINAL_RISKS = digest(fitted(whole), "toxicity"),
  NEW_RISKS = digest(new_risks, "toxicity", new_patients),
  NEW_AUC = pROC::auc(roc_of(new_risks, new_patients$toxicity)),
  FIRST_PATIENT = plogis(first$fit + qnorm(c(0.5, 0.025, 0.975)) * first$se.fit)
)

packages <- c("glmnet", "kernlab", "MASS", "nnet", "pROC")
versions <- paste(packages, sapply(packages, function(name) format(packageVersion(name))), collapse = ", ")
as_tuple <- function(x) paste0("(", paste(sprintf("%.10g", x), collapse = ", "), if (length(x) == 1) ",", ")")
writeLines(c(
  '"""What R finds on the built-in data. tests/selftest/make_known_values.R writes this file."""',
  "",
  sprintf('MADE_WITH = "R %s, %s"', getRversion(), versions),
  "",
  paste(names(known), "=", sapply(known, as_tuple))
), "skt_desktop/selftest/known.py")
