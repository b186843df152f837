from sympy import *
t,z=symbols('t z',real=True); rho,w,mu,T=symbols('rho w mu T',positive=True)
x=Matrix([rho*cos(w*t),rho*sin(w*t),z]); r=sqrt(rho**2+z**2)
E=x.diff(t,2)+mu*x/r**3
print([simplify(E.dot(Matrix(e))) for e in ([cos(w*t),sin(w*t),0],[-sin(w*t),cos(w*t),0],[0,0,1])])
s=solve(E[0].subs({t:0,z:0}),rho);print(s,[simplify(a.subs(w,2*pi/T)) for a in s])
import math
from scipy.optimize import brentq
mu=3.986004418e14;w=7.292115e-5;R=6378137.
r=(mu/w**2)**(1/3);T=2*math.pi/w
print(T,w*w,r**3,r,r-R,w*w*r,mu/r**2)
m=r*(27.32*86400/T)**(2/3);print(m,1-m/3.844e8)
J=1.08e-3;print(1.5*J*(R/r)**2,brentq(lambda q:w*w*q-mu/q**2*(1+1.5*J*(R/q)**2),4e7,5e7)-r)
import numpy as np
th=np.linspace(0,np.pi,2001)
for b,d in((4.9e12,3.56e8),(1.33e20,1.47e11)):
    X=d-r*np.cos(th);Y=-r*np.sin(th);D=np.hypot(X,Y)
    a=b*np.hypot(X/D**3-1/d**2,Y/D**3);print(a.max()/(mu/r**2),th[a.argmax()])
print(mu/r/299792458**2)
