"""The claims of Heidari and Szpankowski's k-junta paper."""
