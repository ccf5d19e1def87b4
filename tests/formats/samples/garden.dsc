belief network "garden"
node rain { type : discrete [ 2 ] = { "yes", "no" }; position : (10, 20); }
node sun { type : discrete [ 3 ] = { "low", "mid", "high" }; position : (200, 20); }
node grass { name : "Wet grass"; type : discrete[2] = { "wet", "dry" }; position : (100, 120); }
probability ( rain ) { 0.2, 0.8; }
probability ( sun ) { 0.5, 0.3, 0.2; }
probability ( grass | rain, sun ) {
  (0, 0) : 0.9, 0.1;
  (1, 0) : 0.3, 0.7;
  (0, 1) : 0.8, 0.2;
  (1, 1) : 0.25, 0.75;
  (0, 2) : 0.6, 0.4;
  default : 0.05, 0.95;
}
