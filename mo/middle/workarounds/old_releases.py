"""Work-arounds that only earlier releases of OpenVINO need."""
