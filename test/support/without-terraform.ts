// For an import or a move, synth runs `terraform version`. The unit tests need only Node, so a shell answers.
process.env.TERRAFORM_BINARY_NAME = "echo 1.15.5";
