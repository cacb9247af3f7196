"""What every other package uses: argument checks, limits, matrices and colour spaces."""
