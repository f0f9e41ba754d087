% One-way streets in a made-up town. They hold two loops, so the learned program needs tabling.
street(quay, market).
street(market, abbey).
street(abbey, mill).
street(mill, quay).
street(mill, bridge).
street(bridge, castle).
street(castle, orchard).
street(orchard, bridge).
street(orchard, ferry).
street(ferry, island).
street(heath, barracks).
street(barracks, market).
street(college, heath).
street(college, library).
street(library, island).
